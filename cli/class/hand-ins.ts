// What students have handed in. All of it is kept, and the last for each lesson counts.

import { CLASS_LIMITS, type Receipt } from "../../sandbox/lesson/class";
import type { Files } from "../../sandbox/lesson/files";
import { printOfWork } from "../../sandbox/lesson/work/lesson-work";
import type { SandboxWork } from "../grade/entries/work";
import type { Attempt } from "../grade/examiner";
import { megabytes, refuse } from "./refusal";
import { digest, newSecret } from "./secrets";
import type { Store } from "./store";

export interface HandIn extends Receipt {
  id: number;
  student: string;
  /** An import's time says nothing of when the work was done. */
  origin: "page" | "import" | "late-import";
  /** Its files are left empty: `filesOf` reads them. */
  work: SandboxWork;
  attempt?: Attempt;
}

type Row = Omit<HandIn, "work" | "attempt"> & { work: string; attempt: string | null };

function handInOf(row: Row): HandIn {
  const attempt = row.attempt === null ? undefined : (JSON.parse(row.attempt) as Attempt);
  return { ...row, work: JSON.parse(row.work) as SandboxWork, attempt };
}

export function receiptOf({ code, lesson, at, print }: Receipt): Receipt {
  return { code, lesson, at, print };
}

/** The page's print is short, and could be the same for other work. */
function digestOf(work: SandboxWork, files: Files): string {
  return digest(JSON.stringify({ ...work, files: Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1)) }));
}

export class HandIns {
  constructor(private readonly store: Store) {}

  counting(student: string, lesson: string): HandIn | undefined {
    const row = this.store.get<Row>(
      "SELECT * FROM hand_ins WHERE counts AND lesson = ? AND student = ?",
      lesson,
      student,
    );
    return row && handInOf(row);
  }

  allOf(student: string): HandIn[] {
    return this.store.all<Row>("SELECT * FROM hand_ins WHERE student = ? ORDER BY id", student).map(handInOf);
  }

  filesOf({ id }: HandIn): Files {
    return JSON.parse(
      this.store.value<string>("SELECT files FROM handed_in_files WHERE hand_in = ?", id) ?? "{}",
    ) as Files;
  }

  /** The hand-in that counts, if it is this very work. To press twice must not make work late. */
  repeatedBy(student: string, lesson: string, work: SandboxWork): HandIn | undefined {
    const last = this.counting(student, lesson);
    const files = work.kind === "handed-in" ? work.files : {};
    return last && digestOf(last.work, this.filesOf(last)) === digestOf(work, files) ? last : undefined;
  }

  /** Call within a transaction. */
  add(student: string, lesson: string, work: SandboxWork, origin: HandIn["origin"], at: number): Receipt {
    const isReadable = work.kind === "handed-in";
    const files = JSON.stringify(isReadable ? work.files : {});
    const rest = JSON.stringify(isReadable ? { ...work, files: {} } : work);
    const bytes = files.length + rest.length;
    const used = this.store.value<number>("SELECT total(bytes) FROM hand_ins WHERE student = ?", student)!;
    if (used + bytes > CLASS_LIMITS.handedInBytes) {
      refuse(413, `One student's hand-ins may not pass ${megabytes(CLASS_LIMITS.handedInBytes)} in all.`);
    }
    const code = newSecret(6).toUpperCase().match(/.{4}/g)!.join("-");
    const print = isReadable ? printOfWork(work) : "";
    this.store.run("UPDATE hand_ins SET counts = 0 WHERE counts AND lesson = ? AND student = ?", lesson, student);
    const { lastInsertRowid } = this.store.run(
      "INSERT INTO hand_ins (student, lesson, code, at, print, origin, bytes, attempt, work) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      student,
      lesson,
      code,
      at,
      print,
      origin,
      bytes,
      isReadable ? null : "{}",
      rest,
    );
    this.store.run("INSERT INTO handed_in_files VALUES (?, ?)", Number(lastInsertRowid), files);
    return { code, lesson, at, print };
  }

  /** The oldest that are not graded. One for a lesson that has left the course waits for it to return. */
  waiting(slugs: string[], limit: number): HandIn[] {
    const sql = `SELECT * FROM hand_ins INDEXED BY hand_ins_waiting
      WHERE counts AND attempt IS NULL AND lesson IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?`;
    return this.store.all<Row>(sql, JSON.stringify(slugs), limit).map(handInOf);
  }

  countWaiting(slugs: string[]): number {
    const sql = `SELECT count(*) FROM hand_ins INDEXED BY hand_ins_waiting
      WHERE counts AND attempt IS NULL AND lesson IN (SELECT value FROM json_each(?))`;
    return this.store.value<number>(sql, JSON.stringify(slugs))!;
  }

  record({ id }: HandIn, basis: string, attempt: Attempt): void {
    this.store.run("UPDATE hand_ins SET basis = ?, attempt = ? WHERE id = ?", basis, JSON.stringify(attempt), id);
  }

  /** Has a lesson graded again, but for what was graded on the basis `except`. */
  forgetVerdicts(lesson: string, except = ""): void {
    const sql = "UPDATE hand_ins SET attempt = NULL, basis = NULL WHERE counts AND lesson = ? AND basis != ?";
    this.store.run(sql, lesson, except);
  }
}
