// Who is signed in is remembered, so that the course opens with their work when the server is out of reach.

import type { Person } from "../../../sandbox/lesson/class";

const KEY = "warren:class-student";

export const WHAT_IS_SEEN =
  "Your instructor can see your name and, as you work, your code and its earlier versions, your answers, your Check results and the coach's notes. Hand-ins are compared with each other. Other students see only totals, with no names.";

export function remembered(): Person | undefined {
  try {
    return (JSON.parse(localStorage.getItem(KEY) ?? "null") as Person | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(student: Person | undefined): void {
  try {
    if (student) localStorage.setItem(KEY, JSON.stringify({ id: student.id, name: student.name }));
    else localStorage.removeItem(KEY);
  } catch {
    // With storage blocked, the course needs the server in order to open.
  }
}
