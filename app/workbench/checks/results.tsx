import { ChevronDown, ChevronUp, CircleCheck, CircleHelp, CircleX, FileCode, Rewind, Wrench } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import type { SourceLocation } from "../../../sandbox/events/values";
import type { CheckResult } from "../../../sandbox/grader/verdict";
import type { Question } from "../../../sandbox/lesson/compiled";
import { Prose } from "../../ui/prose";
import { Button, IconButton } from "../../ui/button";
import styles from "./results.module.css";
import { isUnderWay, type Checking } from "./use-checking";

const OUTCOMES = {
  passed: { icon: CircleCheck, word: "Passed", aside: undefined },
  failed: { icon: CircleX, word: "Failed", aside: undefined },
  "not-gradable": {
    icon: CircleHelp,
    word: "Not gradable",
    aside: "Your program needs something that this sandbox lacks. That does not count against you.",
  },
  broken: {
    icon: Wrench,
    word: "Broken",
    aside: "The fault is in the check, not in your work, and does not count against you. Tell your instructor.",
  },
};

interface ResultActions {
  onShowSource?: (source: SourceLocation) => void;
  onReplay?: (result: CheckResult) => void;
}

interface ResultsProps extends ResultActions {
  checking: Checking;
  questions: Question[];
  /** Something that was marked has changed since. */
  stale: boolean;
}

function headline({ results, verdict, failure }: Checking): [title: string, detail: string] {
  if (failure !== undefined) return ["Nothing was marked", failure];
  if (!verdict) return ["Checking…", `${results.length} done so far`];
  const failed = results.filter(({ outcome }) => outcome === "failed").length;
  const passed = results.filter(({ outcome }) => outcome === "passed").length;
  if (verdict.score === null) return ["No mark this time", `${passed} of ${results.length} passed`];
  if (verdict.maxScore === 0 && results.length === 0) return ["Lesson complete", "There is nothing to mark here."];
  if (results.length === 0) return [`${verdict.score} of ${verdict.maxScore} points`, "At your last Check"];
  const detail = failed === 0 ? "All checks passed. Well done!" : `${failed} of ${results.length} checks failed`;
  return [`${verdict.score} of ${verdict.maxScore} points`, detail];
}

export function Results({ checking, questions, stale, ...actions }: ResultsProps): ReactNode {
  const { results, verdict } = checking;
  // Folding holds for one press of Check, which is known by its files. An earlier visit's starts folded.
  const [toggledFor, setToggledFor] = useState<unknown>();
  const toggled = toggledFor === checking.files;
  const folded = toggled === (checking.print !== undefined);
  const list = useRef<HTMLUListElement>(null);
  const [title, detail] = headline(checking);
  const hasExam = questions.some((question) => question.kind === "choice" && !question.correct);
  const perfect = verdict !== undefined && !stale && verdict.score === verdict.maxScore;

  useEffect(() => {
    const first = verdict && list.current?.querySelector<HTMLElement>('li:not([data-outcome="passed"])');
    if (first) list.current?.scrollTo({ top: first.offsetTop });
  }, [verdict]);

  return (
    <section aria-label="Results" aria-busy={isUnderWay(checking)} className={styles.results} data-perfect={perfect}>
      <div className={styles.head}>
        <output>
          <strong>{title}</strong> <span>{stale && verdict ? "Changed since Check." : detail}</span>
        </output>
        {isUnderWay(checking) && (
          <Button size="small" onClick={checking.cancel}>
            Cancel
          </Button>
        )}
        <IconButton
          icon={folded ? ChevronUp : ChevronDown}
          label={folded ? "Show the results" : "Hide the results"}
          onClick={() => setToggledFor(toggled ? undefined : checking.files)}
        />
      </div>
      <div className={styles.meter} aria-hidden>
        {results.map(({ outcome, points }, index) => (
          <span key={index} data-outcome={outcome} style={{ flexGrow: points }} />
        ))}
        {isUnderWay(checking) && <span className={styles.pending} />}
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be in reach of the keyboard */}
      <ul ref={list} tabIndex={0} hidden={folded || results.length === 0} className={styles.list}>
        {results.map((result, index) => (
          <Result key={index} result={result} {...actions} />
        ))}
      </ul>
      {verdict && !folded && hasExam && (
        <p className={styles.exam}>Exam questions are not marked here. Your instructor marks them once you hand in.</p>
      )}
    </section>
  );
}

function Result({ result, onShowSource, onReplay }: ResultActions & { result: CheckResult }): ReactNode {
  const { outcome, title, points, earned = 0, message, source, trace } = result;
  const { icon: Icon, word, aside } = OUTCOMES[outcome];
  const canShow = source && onShowSource && outcome !== "broken";
  const canReplay = onReplay && outcome === "failed" && trace?.some(({ type }) => type === "connection.opened");
  return (
    <li data-outcome={outcome} data-check={result.id}>
      <Icon size={17} aria-label={word} aria-hidden={false} />
      <span className={styles.title}>{title}</span>
      <span className={styles.points}>{aside ? word : `${outcome === "passed" ? points : earned}/${points}`}</span>
      {outcome !== "passed" && (
        <div className={styles.details}>
          {message.split("\n").map((line, index) => (
            <MessageLine key={index} line={line} />
          ))}
          {aside && <p>{aside}</p>}
          <div className={styles.actions}>
            {canShow && (
              <Button size="small" icon={FileCode} onClick={() => onShowSource(source)}>
                Go to {source.file}:{source.line}
              </Button>
            )}
            {canReplay && (
              <Button size="small" icon={Rewind} onClick={() => onReplay(result)}>
                Replay
              </Button>
            )}
          </div>
        </div>
      )}
    </li>
  );
}

function MessageLine({ line }: { line: string }): ReactNode {
  const label = /^(Expected|Where to look):/.exec(line)?.[0] ?? "";
  return (
    <p>
      {label && <b>{label}</b>}
      <Prose text={line.slice(label.length)} />
    </p>
  );
}
