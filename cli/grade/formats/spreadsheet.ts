import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { asPlainText } from "../../../sandbox/bytes/text";
import { UserError } from "../../user-error";
import { folded } from "../entries/names";
import { pushTo } from "../groups";
import type { Submission } from "../results";

export type Row = string[];

const SEPARATORS = [",", ";", "\t", "|"];
/** What a spreadsheet would run. A lone dash is how Moodle writes "never". */
export const FORMULA = /^(?:[\t\r]|\s*[=+@]|\s*-(?![\d.,]*$))/;

export function toCsv(rows: (string | number | null)[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
}

/** The header and the rows below it, whatever the separator, and whatever stands above the header. */
export function readSheet(file: string, findHeader: (rows: Row[]) => number, wanted: string): [Row, ...Row[]] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new UserError(`${file} cannot be read (${(error as Error).message}).`);
  }
  const text = asPlainText(bytes);
  if (text === undefined) {
    throw new UserError(
      `${file} is not UTF-8 text, as happens when Excel saves a workbook, plain "CSV" or "Unicode Text". Give the export as it was downloaded, or use Save As and choose "CSV UTF-8".`,
    );
  }

  for (const delimiter of SEPARATORS) {
    const { data, errors } = Papa.parse<Row>(text, { delimiter, skipEmptyLines: "greedy" });
    const cells = data.map((row) => row.map((cell) => cell.trim()));
    const [header, ...rows] = cells.slice(Math.max(0, findHeader(cells)));
    if (findHeader(cells) < 0 || !header) continue;
    if (errors[0]) throw new UserError(`${file}, row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}.`);
    const width = header.findLastIndex(Boolean) + 1;
    const fit = (row: Row): Row => Array.from({ length: width }, (_, index) => row[index] ?? "");
    return [fit(header), ...rows.map(fit)];
  }
  throw new UserError(`${file} is not ${wanted}.`);
}

/** Gradebooks write no thousands separator in a mark, so a comma is a decimal one. */
export function numberIn(cell: string): number | undefined {
  return /^\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(",", ".")) : undefined;
}

/** The score as a share of what the gradebook gives for the assignment. An earlier mark must not pass for a null one. */
export function markCell({ score, maxScore }: Submission, outOf: number): string {
  return score === null ? "" : `${Number((maxScore > 0 ? (score / maxScore) * outOf : 0).toFixed(2))}`;
}

/** The words of a name in any order, so that "Ruiz, Ana" and "ana-ruiz" are one. */
function nameKey(name: string): string {
  return name
    .split(/[\s,._-]+/)
    .map(folded)
    .sort()
    .join("");
}

/** Finds the one row that has a student's name, login or address in some of its cells. */
export function finderByName(rows: Row[], namesIn: (row: Row) => string[]): (student: string) => Row[] {
  const index = new Map<string, Row[]>();
  for (const row of rows) {
    const names = namesIn(row).flatMap((name) => [name, name.split("@")[0]!]);
    for (const key of new Set(names.flatMap((name) => [nameKey(name), folded(name)]))) if (key) pushTo(index, key, row);
  }
  return (student) => {
    const found = new Set([nameKey(student), folded(student)].flatMap((key) => index.get(key) ?? []));
    return found.size === 1 ? [...found] : [];
  };
}

/** Gives each row its submission. A row that two entries claim gets neither, since a guess could be a wrong mark. */
export function matchRows(
  submissions: Submission[],
  rowsFor: (submission: Submission) => Row[],
  warn: (message: string) => void,
): Map<Row, Submission> {
  const claims = new Map<Row, Submission[]>();
  for (const submission of submissions) for (const row of rowsFor(submission)) pushTo(claims, row, submission);
  const matched = new Map([...claims].flatMap(([row, [one, other]]) => (other ? [] : [[row, one!] as const])));
  const placed = new Set(matched.values());
  if (placed.size === 0 && submissions.length > 0) {
    throw new UserError("no entry matches a row of the gradebook. Is it the export of this class and assignment?");
  }
  for (const { student, score } of submissions.filter((submission) => !placed.has(submission))) {
    warn(`${student} has no row of their own in the gradebook${score === null ? "" : `: enter ${score} by hand`}.`);
  }
  return matched;
}
