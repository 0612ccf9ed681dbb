import { UserError } from "../../user-error";
import { folded, listOf } from "../entries/names";
import { type Results, type Submission } from "../results";
import { finderByName, markCell, matchRows, numberIn, readSheet, toCsv, type Row } from "./spreadsheet";

const STUDENT_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
/** In the order that the import requires. */
const ALL_STUDENT_COLUMNS = [
  "LastName",
  "FirstName",
  ...STUDENT_COLUMNS.slice(0, -1),
  "Integration ID",
  "Root Account",
  "Section",
];
const POINTS_ROW = "Points Possible";
const ASSIGNMENT_COLUMN = /^(.*?)\s*\((\d+)\)$/s;

export interface CanvasSheet {
  /** The student columns, and then the assignment's. The others are left out, so that an import changes none. */
  header: Row;
  rows: Row[];
  points: number;
}

function userIdOf({ account }: Submission): string | undefined {
  return account?.system === "canvas" && !account.name.startsWith("anon_") ? account.id : undefined;
}

function assignmentColumn(header: Row, file: string, title: string, chosen: string | undefined): number {
  const columns = header.filter((name) => ASSIGNMENT_COLUMN.test(name));
  const named = columns.filter((name) =>
    ASSIGNMENT_COLUMN.exec(name)!.some((part) => folded(part) === folded(chosen ?? title)),
  );
  const [column, rival] = named.length > 0 || chosen ? named : columns;
  if (column && !rival) return header.indexOf(column);
  const held = columns.length > 0 ? `It has ${listOf(columns.map((name) => `"${name}"`))}` : "It has none yet";
  throw new UserError(`say which assignment of ${file} to fill, with --column. ${held}.`);
}

/** A scale is never guessed: a wrong one would be a wrong mark for the whole class. */
function scaleOf(cell: string, outOf: number | undefined, subject: string): number {
  const points = numberIn(cell);
  if (cell !== "" && points === undefined) throw new UserError(`${subject} is "${cell}". Make it a plain number.`);
  if (points && outOf && points !== outOf) throw new UserError(`${subject} is ${points}, but --out-of is ${outOf}.`);
  const scale = points || outOf;
  if (scale) return scale;
  throw new UserError(`${subject} is ${cell || "empty"}. Set its points in Canvas and export again, or give --out-of.`);
}

export function readCanvasSheet(
  file: string,
  title: string,
  chosen: string | undefined,
  outOf: number | undefined,
): CanvasSheet {
  const isHeader = (row: Row): boolean => ["id", "section"].every((name) => row.map(folded).includes(name));
  const wanted = "a Canvas gradebook: no row has the columns ID and Section";
  const [header, ...body] = readSheet(file, (rows) => rows.findIndex(isHeader), wanted);
  const column = assignmentColumn(header, file, title, chosen);
  const names = header.map((name) => ALL_STUDENT_COLUMNS.find((each) => folded(each) === folded(name)));
  const kept = [...ALL_STUDENT_COLUMNS.map((name) => names.indexOf(name)).filter((index) => index >= 0), column];
  const id = names.indexOf("ID");
  const points = body.find((row) => row[id] === "" && row.map(folded).includes(folded(POINTS_ROW)))?.[column] ?? "";
  return {
    header: kept.map((index) => names[index] ?? header[index]!),
    rows: body.filter((row) => /^\d+$/.test(row[id]!)).map((row) => kept.map((index) => row[index]!)),
    points: scaleOf(points, outOf, `${file}: the ${POINTS_ROW} of ${header[column]}`),
  };
}

function withPoints(header: Row, points: number, rows: Row[]): string {
  return toCsv([header, [POINTS_ROW, ...header.slice(2).map(() => ""), points], ...rows]);
}

/** The instructor's own export, with one assignment filled in. Students with no entry keep what they have. */
export function filledCanvas(results: Results, sheet: CanvasSheet, warn: (message: string) => void): string {
  const { header, rows, points } = sheet;
  const byId = new Map(rows.map((row) => [row[header.indexOf("ID")], row]));
  const byName = finderByName(rows, (row) => [
    header[0] === "LastName" ? `${row[0]} ${row[1]}` : row[0]!,
    ...["ID", "SIS User ID", "SIS Login ID"].map((name) => row[header.indexOf(name)] ?? ""),
  ]);
  const rowsFor = (submission: Submission): Row[] => {
    const id = userIdOf(submission);
    return id === undefined ? byName(submission.student) : byId.has(id) ? [byId.get(id)!] : [];
  };
  const matched = matchRows(results.submissions, rowsFor, warn);
  warn(`Filling the column ${header.at(-1)}.`);
  const filled = rows.map((row) => {
    const submission = matched.get(row);
    const before = `${numberIn(row.at(-1)!) ?? row.at(-1)}`;
    if (!submission || before.toUpperCase() === "EX") return row.with(-1, before);
    const { student, score } = submission;
    // A person may have given that mark by hand.
    if (score === null && before !== "") {
      warn(`${student} is not graded, so their ${before} is now blank. To keep it, put it back before importing.`);
    }
    return row.with(-1, markCell(submission, points));
  });
  return withPoints(header, points, filled);
}

/** Canvas matches these rows by id, or else by name, and makes the assignment if it has none of that title. */
export function newCanvas({ title, submissions }: Results, column: string | undefined, points: number): string {
  const rows = submissions.map((each) => [each.student, userIdOf(each) ?? "", "", "", "", markCell(each, points)]);
  return withPoints([...STUDENT_COLUMNS, column ?? title], points, rows);
}
