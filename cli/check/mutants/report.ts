import { styleText } from "node:util";
import { structuredPatch } from "diff";
import { stringify } from "yaml";
import type { Files } from "../../../sandbox/lesson/files";
import { EXCEPTIONS_FILE } from "./exceptions";
import type { Answer } from "./make";

export interface Tally {
  made: number;
  killed: number;
  harmless: number;
  /** The names of those that got full marks. */
  survivors: string[];
  variants: number;
  /** Right answers that lost marks, the solution among them. */
  wronged: number;
}

function colour(line: string): string {
  return line.startsWith("+") ? styleText("green", line) : line.startsWith("-") ? styleText("red", line) : line;
}

export function diffOf(solution: Files, { changed }: Answer): string {
  const patches = Object.entries(changed).flatMap(([file, text]) => {
    const { hunks } = structuredPatch(file, file, solution[file] as string, text, "", "", { context: 1 });
    const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines.map(colour),
    ]);
    return [`--- solution/${file}`, `+++ altered/${file}`, ...lines];
  });
  return patches.join("\n");
}

export function summaryOf(slug: string, tally: Tally, seconds: number): string {
  const { made, killed, harmless, survivors, variants, wronged } = tally;
  const untried = made - killed - harmless - survivors.length;
  const mutants = `${made} mutants made, ${killed} killed, ${harmless} listed as harmless, ${survivors.length} survived`;
  const rest = `${untried > 0 ? `, ${untried} not tried` : ""}; ${variants} right answers tried, ${wronged} lost marks`;
  return `${slug}: ${mutants}${rest} (${Math.round(seconds)} s)`;
}

export function adviceOn(slug: string, survivors: string[]): string {
  const entry = stringify(
    { harmless: [{ reason: "", mutants: [...new Set(survivors)] }] },
    { lineWidth: 0, singleQuote: true },
  );
  return `Add a check that each survivor fails. List any that is a right answer, with the reason, in ${slug}/${EXCEPTIONS_FILE}:\n\n${entry}`;
}
