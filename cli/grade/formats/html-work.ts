// A student's answers and files, in the report.

import { decodeText } from "../../../sandbox/bytes/text";
import { count } from "../../../sandbox/grader/failure";
import { plainName } from "../entries/names";
import { sameContent } from "../../../sandbox/lesson/contents";
import { bytesOf, type FileContent, type Files } from "../../../sandbox/lesson/files";
import type { LessonMark } from "../results";
import { markup, type Markup } from "./text";

/** In characters. Every file is named, but a class's report must stay small enough to open. */
const SHOWN = { ofOwnFile: 50_000, ofGivenFile: 5000, ofProject: 1_000_000 };

/** All that was graded of a lesson, and the starter that it began as. */
export interface GradedFiles {
  files: Files;
  starter: Files;
}

export function answerList({ answers, writtenAnswers }: LessonMark): Markup[] {
  const all = answers ?? writtenAnswers.map(({ prompt, text }) => ({ prompt, texts: [text] }));
  return all.map(({ prompt, texts }) => {
    const quotes = texts.map((text) => markup`<blockquote>${text}</blockquote>`);
    return markup`<figure><figcaption>${prompt}</figcaption>${quotes.length > 0 ? quotes : markup`<span class="tag">not answered</span>`}</figure>`;
  });
}

/** Code in another encoding is still worth reading. */
function readable(name: string, content: FileContent): string | undefined {
  if (typeof content === "string") return content;
  return plainName(name).language && decodeText(bytesOf(content));
}

/** The student's code first, then their other files, then those that they left as given. */
export function listing({ files, starter }: GradedFiles): Markup[] {
  const all = Object.entries(files).map(([name, content]) => {
    const isGiven = sameContent(starter[name], content);
    return { name, content, isGiven, rank: (isGiven ? 2 : 0) + (plainName(name).language ? 0 : 1) };
  });
  let room = SHOWN.ofProject;
  return all
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, content, isGiven }) => {
      const text = readable(name, content);
      const shown = text?.slice(0, Math.min(room, isGiven ? SHOWN.ofGivenFile : SHOWN.ofOwnFile)) ?? "";
      room -= shown.length;
      const tags = [
        isGiven && "as given",
        text === undefined && `not text, ${count(bytesOf(content).length, "byte")}`,
        text !== undefined && shown.length < text.length && "cut short",
      ].map((tag) => tag && markup` <span class="tag">${tag}</span>`);
      const lines = shown.trimEnd().split("\n");
      return markup`<details class="file"><summary>${name}${tags}</summary><pre tabindex="0">${lines.map((line) => markup`<span>${line}</span>\n`)}</pre></details>`;
    });
}
