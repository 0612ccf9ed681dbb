import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import type { ChoiceQuestion, Question, WrittenQuestion } from "../../../sandbox/lesson/compiled";
import type { PropsOf } from "../../../sandbox/lesson/components";
import { childTags, isTag, plainText, type Report, type Tag } from "./tree";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

function choiceQuestion(node: Tag<PropsOf<"Predict"> & Partial<PropsOf<"Quiz">>>, report: Report): ChoiceQuestion {
  const { id, multiple, points = 0, exam = false } = node.props;
  const choices = childTags(node, "Choice");
  for (const [index, choice] of choices.entries()) choice.props.id ??= LETTERS[index] ?? String(index + 1);
  const correct = choices.filter(({ props }) => props.correct).map(({ props }) => props.id!);
  const explained = [node, ...choices].some((parent) => childTags(parent, "Why").length > 0);

  if (choices.length < 2) report(node, `<${node.name}> needs at least two <Choice> elements`);
  else if (new Set(choices.map(({ props }) => props.id)).size < choices.length) report(node, "two choices share an id");
  else if (!exam && correct.length === 0) report(node, "mark the right answer with <Choice correct>");
  if (exam && (correct.length > 0 || explained)) {
    report(
      node,
      "students can read `correct` and <Why>, so an exam question has neither: use answerKey in checks.hidden.ts",
    );
  }
  if (exam && points === 0) report(node, "an exam question needs points={…}");

  return {
    kind: "choice",
    id,
    prompt: plainText(node.children.filter((child) => !isTag(child, "Choice"))),
    points,
    multiple: multiple || correct.length > 1,
    choices: choices.map(({ props, children }) => ({ id: props.id!, text: plainText(children) })),
    ...(exam ? {} : { correct }),
  };
}

/** Students can read all of a lesson's text, so the model answer to a question with points is taken out of it. */
function writtenQuestion(node: Tag<PropsOf<"Written">>): WrittenQuestion {
  const { id, points } = node.props;
  const question = { kind: "written", id, prompt: plainText(node.children) } as const;
  if (!points) return question;
  const modelAnswer = plainText(childTags(node, "ModelAnswer").flatMap(({ children }) => children));
  node.children = node.children.filter((child) => !isTag(child, "ModelAnswer"));
  return { ...question, points, modelAnswer };
}

export function isQuestion(node: Tag): boolean {
  return ["Predict", "Quiz", "Written"].includes(node.name);
}

/** Also gives each choice its id. */
export function collectQuestions(tree: Root, report: Report): Question[] {
  const questions = new Map<string, Question>();
  visit(tree, "tag", (node) => {
    if (!isQuestion(node)) return;
    const id = node.props["id"] as string;
    if (questions.has(id)) report(node, `another question has the id ${id}`);
    if (isTag(node, "Predict") || isTag(node, "Quiz")) questions.set(id, choiceQuestion(node, report));
    else if (isTag(node, "Written")) questions.set(id, writtenQuestion(node));
  });
  return [...questions.values()];
}
