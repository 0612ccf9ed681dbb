import { Check, CircleQuestionMark, Sparkles, X } from "lucide-react";
import { createContext, use, useId, useRef, type PropsWithChildren, type ReactNode } from "react";
import type { ChoiceQuestion } from "../../sandbox/lesson/compiled";
import { KEYS } from "../../sandbox/lesson/work/saved";
import { Button } from "../ui/button";
import { useAnswer, useSavedValue } from "../work/hooks";
import { Card, splitChildren } from "./card";
import styles from "./cards.module.css";
import { useLesson } from "./use-lesson";

type QuestionProps = PropsWithChildren<{ id: string }>;

interface ChoiceState {
  group: string;
  question: ChoiceQuestion;
  chosen: string[];
  /** The choices to show as right or wrong. */
  judged: string[];
  locked: boolean;
  toggle: (choice: string) => void;
}

const ChoiceContext = createContext<ChoiceState | null>(null);

function useQuestion(id: string): ChoiceQuestion {
  return useLesson().questions.find((question) => question.id === id) as ChoiceQuestion;
}

/** Is answered once, and then shows the right answer. */
export function Predict({ id, children }: QuestionProps): ReactNode {
  return (
    <Card icon={Sparkles} label="Predict" tone="violet">
      <Choices key={id} id={id} once>
        {children}
      </Choices>
    </Card>
  );
}

/** May be tried until it is right. */
export function Quiz({ id, children }: QuestionProps): ReactNode {
  const { points, correct } = useQuestion(id);
  const worth = points > 0 ? `${points} ${points === 1 ? "point" : "points"}` : undefined;
  return (
    <Card icon={CircleQuestionMark} label={correct ? "Question" : "Exam question"} aside={worth} tone="info">
      <Choices key={id} id={id}>
        {children}
      </Choices>
    </Card>
  );
}

function Choices({ id, once = false, children }: QuestionProps & { once?: boolean }): ReactNode {
  const group = useId();
  const outcome = useRef<HTMLOutputElement>(null);
  const question = useQuestion(id);
  const { correct, multiple } = question;
  // A choice is saved at once, so that it counts even if it is never submitted.
  const { slug } = useLesson();
  const [answer, setAnswer] = useAnswer(slug, id);
  const chosen = question.choices
    .map((choice) => choice.id)
    .filter((each) => Array.isArray(answer) && answer.includes(each));
  const [submitted, setSubmitted] = useSavedValue<string[]>(KEYS.submitted(slug, id));

  const isSubmitted = submitted?.length === chosen.length && chosen.every((choice) => submitted.includes(choice));
  const revealed = isSubmitted && correct !== undefined && chosen.length > 0;
  const right = chosen.length === correct?.length && chosen.every((choice) => correct.includes(choice));
  const isPartial = !once && !right && chosen.every((choice) => correct?.includes(choice));
  const judged = revealed ? [...chosen, ...(once ? correct : [])] : [];
  const [choices, rest] = splitChildren(children, Choice);
  const [why, prompt] = splitChildren(rest, Why);

  function toggle(choice: string): void {
    const others = multiple ? chosen.filter((each) => each !== choice) : [];
    setAnswer(chosen.includes(choice) ? others : [...others, choice]);
    setSubmitted([]);
  }

  function submit(): void {
    setSubmitted(chosen);
    // The button goes, and the keyboard must not lose its place.
    outcome.current?.focus({ preventScroll: true });
  }

  function verdict(): string {
    if (!correct) return chosen.length > 0 ? "Saved. It is marked after you hand in." : "";
    if (!revealed) return "";
    if (right) return "That's right.";
    if (once) return "Not what happens. The right answer is marked.";
    return isPartial ? "Right so far, but there is more." : "Not quite. Try again.";
  }

  return (
    <>
      <div id={group}>{prompt}</div>
      <fieldset aria-labelledby={group} className={styles.choices}>
        {multiple && <small>Choose all that apply.</small>}
        <ChoiceContext value={{ group, question, chosen, judged, locked: once && revealed, toggle }}>
          {choices}
        </ChoiceContext>
      </fieldset>
      {correct && !revealed && (
        <Button disabled={chosen.length === 0} onClick={submit}>
          {once ? "Lock in my prediction" : "Submit answer"}
        </Button>
      )}
      <output
        ref={outcome}
        tabIndex={-1}
        className={styles.verdict}
        data-right={revealed ? (isPartial ? "partly" : right) : undefined}
      >
        {verdict()}
      </output>
      {revealed && (once || right) && why}
    </>
  );
}

export function Choice({ id, children }: QuestionProps): ReactNode {
  const { group, question, chosen, judged, locked, toggle } = use(ChoiceContext)!;
  const [why, text] = splitChildren(children, Why);
  const right = judged.includes(id) ? question.correct?.includes(id) : undefined;
  const Mark = right ? Check : X;
  return (
    <div className={styles.choice} data-right={right}>
      <label>
        <input
          type={question.multiple ? "checkbox" : "radio"}
          name={group}
          checked={chosen.includes(id)}
          disabled={locked}
          onChange={() => toggle(id)}
        />
        <div>{text}</div>
        {right !== undefined && <Mark size={17} strokeWidth={2.6} aria-label={right ? "Right" : "Wrong"} />}
      </label>
      {right !== undefined && why}
    </div>
  );
}

export function Why({ children }: PropsWithChildren): ReactNode {
  return <div className={styles.why}>{children}</div>;
}
