import type { Answers, Question } from "../../sandbox/lesson/compiled";
import type { LessonMark } from "./results";

type Answered = NonNullable<LessonMark["answers"]>[number];

function textsOf(answer: Answers[string] | undefined, question: Question | undefined): string[] {
  if (typeof answer === "string") return answer.trim() === "" ? [] : [answer];
  const choices = question?.kind === "choice" ? question.choices : [];
  return (answer ?? []).map((id) => choices.find((choice) => choice.id === id)?.text ?? `Choice ${id}`);
}

/** Each of a lesson's questions, and then each answer to one that the lesson has since renamed or dropped. */
export function answersTo(questions: Question[], given: Answers): Pick<LessonMark, "answers" | "writtenAnswers"> {
  const byId = new Map(Object.entries(given));
  const answers = [...new Set([...questions.map(({ id }) => id), ...byId.keys()])].flatMap((id): Answered[] => {
    const question = questions.find((each) => each.id === id);
    const texts = textsOf(byId.get(id), question);
    const prompt = question?.prompt ?? `The question “${id}”, which the lesson no longer has`;
    return question || texts.length > 0 ? [{ id, prompt, texts }] : [];
  });
  const writtenAnswers = answers.flatMap(({ id, prompt, texts: [text] }) =>
    text !== undefined && typeof byId.get(id) === "string" ? { id, prompt, text } : [],
  );
  return { answers, writtenAnswers };
}
