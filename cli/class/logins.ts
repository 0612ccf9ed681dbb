// A login is a random cookie whose digest is in the database. Each role has its own, so one browser can hold both.

import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { digest, newSecret } from "./secrets";
import type { Store } from "./store";

type Role = "student" | "instructor";

const HOUR_MS = 3_600_000;
const LIFETIME_MS = { student: 120 * 24 * HOUR_MS, instructor: 12 * HOUR_MS };
const LOGINS_KEPT = 50;

export class Logins {
  /** Cookies know no ports, so `classId` keeps two classes on one host apart. */
  constructor(
    private readonly store: Store,
    private readonly classId: string,
    private readonly isSecure: () => boolean,
  ) {}

  studentOf(context: Context): string | undefined {
    return this.find(context, "student")?.student ?? undefined;
  }

  isInstructor(context: Context): boolean {
    return this.find(context, "instructor")?.student === null;
  }

  /** With no student, it is an instructor's. */
  start(context: Context, student: string | null): void {
    const role = student === null ? "instructor" : "student";
    const token = newSecret(32);
    this.store.transaction(() => {
      this.store.run("INSERT INTO logins VALUES (?, ?, ?)", digest(token), student, Date.now() + LIFETIME_MS[role]);
      this.store.run(
        "DELETE FROM logins WHERE hash IN (SELECT hash FROM logins WHERE student IS ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        student,
        LOGINS_KEPT,
      );
    });
    setCookie(context, this.cookieOf(role), token, {
      httpOnly: true,
      sameSite: "Lax",
      secure: this.isSecure(),
      maxAge: LIFETIME_MS[role] / 1000,
    });
  }

  end(context: Context, role: Role): void {
    const token = deleteCookie(context, this.cookieOf(role), { secure: this.isSecure() });
    this.store.run("DELETE FROM logins WHERE hash = ?", digest(token ?? ""));
  }

  endInstructors(): void {
    this.store.run("DELETE FROM logins WHERE student IS NULL");
  }

  private find(context: Context, role: Role): { student: string | null } | undefined {
    const token = getCookie(context, this.cookieOf(role));
    if (!token) return undefined;
    return this.store.get("SELECT student FROM logins WHERE hash = ? AND expires > ?", digest(token), Date.now());
  }

  /** The prefix stops a neighbouring host from setting it. */
  private cookieOf(role: Role): string {
    return `${this.isSecure() ? "__Host-" : ""}warren-${role}-${this.classId}`;
  }
}
