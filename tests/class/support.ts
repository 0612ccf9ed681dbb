import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { PACKAGE_DIR } from "../../cli/paths";
import { GREET, SMALL_COURSE, type Tree } from "../grading/classes";

/** `greet` is worth 2 in the open and 1 in hiding. `exam` is worth 2 for a choice and 3 for writing. */
export const CLASS_COURSE: Tree = {
  ...SMALL_COURSE,
  "course.yaml": `${SMALL_COURSE["course.yaml"] as string}publishSolutions: false\n`,
  "greet/javascript/starter/send.js": "// Send the first argument.\n",
  "greet/javascript/solution/send.js": `// The model solution.\n${GREET.right}`,
  "exam/lesson.mdx": (SMALL_COURSE["exam/lesson.mdx"] as string).replace('id="why"', 'id="why" points={3}'),
};

/** The built command, until `end` is called. */
export async function runClass(course: string, data: string, ...options: string[]) {
  const args = [path.join(PACKAGE_DIR, "bin/warren.js"), "class", course, "--data", data, "--port", "0", ...options];
  const child = spawn(process.execPath, args);
  const exited = once(child, "exit");
  let stdout = "";
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const [, students, instructor] = await new Promise<string[]>((resolve, reject) => {
    child.on("close", () => reject(new Error(stderr)));
    child.stdout.on("data", (chunk) => {
      const links = /^Students: (\S+)\nInstructor: (\S+)\n/.exec((stdout += chunk));
      if (links) resolve(links);
    });
  });
  return {
    pid: child.pid!,
    students: students!,
    instructor: instructor!,
    origin: new URL(students!).origin,
    async end(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      await exited;
    },
  };
}

/** A browser's part in the routes: it keeps cookies, and sends JSON unless it is given a file or a form. */
export class Visitor {
  id = "";
  cookie = "";

  constructor(public send: (address: string, init: RequestInit) => Response | Promise<Response>) {}

  async ask(method: string, address: string, given?: unknown, headers: Record<string, string> = {}) {
    const isRaw = given instanceof Uint8Array || given instanceof URLSearchParams;
    const body = isRaw ? (given as BodyInit) : JSON.stringify(given);
    const response = await this.send(address, { method, body, headers: { Cookie: this.cookie, ...headers } });
    this.cookie = response.headers.getSetCookie()[0]?.split(";")[0] ?? this.cookie;
    return response;
  }

  async json(method: string, address: string, body?: unknown): Promise<any> {
    const response = await this.ask(method, address, body);
    if (!response.ok) throw new Error(`${response.status} ${(await response.json()).error}`);
    return response.json();
  }

  async join(link: string, name: string) {
    ({ id: this.id } = await this.json("POST", "/class/enter/join", {
      key: new URL(link).searchParams.get("join"),
      name,
    }));
    return this;
  }

  async teach(link: string) {
    await this.json("POST", "/class/enter/instructor", { key: new URL(link).searchParams.get("key") });
    return this;
  }

  /** Each value is written by `by`, who knows of no other writer. */
  save(values: Record<string, unknown>, by = "tab", at = Date.now()) {
    const entries = Object.entries(values).map(([key, value]) => [key, { value, at, by, seen: { [by]: at } }]);
    const changes = { entries: Object.fromEntries(entries), contents: {} };
    return this.json("POST", "/class/student/sync", { student: this.id, changes });
  }

  handIn(slug: string, files: object, answers: object = {}) {
    const lessons = { [slug]: { language: "javascript", files, answers } };
    return this.json("POST", "/class/student/hand-in", { student: this.id, lessons });
  }
}
