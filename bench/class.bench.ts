// A class on the bundled course. The simulated students share the machine with the server and its graders.
// `WARREN_BENCH_STUDENTS=50` tries a smaller one, of which 12% hand in.

import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import pidusage from "pidusage";
import { setTimeout as sleep } from "node:timers/promises";
import { loadLesson, openCourse } from "../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { LANGUAGES } from "../sandbox/languages/languages";
import type { BoardState, MarkRow, SyncPoint, SyncReply } from "../sandbox/lesson/class";
import { solvedFiles, type FullLesson } from "../sandbox/lesson/compiled";
import { written } from "../sandbox/lesson/work/merge";
import { KEYS } from "../sandbox/lesson/work/saved";
import { runClass, Visitor } from "../tests/class/support";
import { Scratch } from "../tests/support/site";
import { millisecondsFor, type Figure } from "./figure";

const CLASS_SIZE = Number(process.env["WARREN_BENCH_STUDENTS"] ?? 1000);
const HAND_INS = Math.ceil(CLASS_SIZE * 0.12);
const SAVES = { everyMs: 5000, rounds: 4 };
/** The board's page asks again this long after each answer. */
const BOARD_MS = 1000;
const LESSON = "work-queues";

function under(limit: number, unit: string, work: string, value: number): Figure {
  return { work, value, unit, target: { text: `under ${limit} ${unit}`, met: value < limit } };
}

/** Each keeps a connection of its own, as a browser does. `fetch` would share a few among them all. */
function visitorOf(origin: string): Visitor {
  const agent = new Agent({ keepAlive: true });
  return new Visitor(async (address, { method, headers, body }) => {
    const sent = request(origin + address, { agent, method, headers: headers as Record<string, string> }).end(body);
    const [answer] = (await once(sent, "response")) as [IncomingMessage];
    const cookies = (answer.headers["set-cookie"] ?? []).map((cookie): [string, string] => ["Set-Cookie", cookie]);
    return new Response(await text(answer), { status: answer.statusCode, headers: cookies });
  });
}

/** Each save is a program, and a Check whose score is the round's number. Gives how long each took. */
async function keepSaving(
  student: Visitor,
  index: number,
  code: string,
  sentAt: Map<string, number>,
): Promise<number[]> {
  const times: number[] = [];
  const start = performance.now() + (index / CLASS_SIZE) * SAVES.everyMs;
  let since: SyncPoint | undefined;
  for (let round = 0; round < SAVES.rounds; round++) {
    await sleep(Math.max(0, start + round * SAVES.everyMs - performance.now()));
    const mark = { score: round, maxScore: SAVES.rounds, language: LANGUAGES[0] };
    const entries = {
      [KEYS.file(LESSON, LANGUAGES[0], "worker")]: written(undefined, { content: code + round }, "tab", Date.now()),
      [KEYS.check(LESSON, LANGUAGES[0])]: written(undefined, { mark, print: "" }, "tab", Date.now()),
    };
    const body = { student: student.id, since, changes: { entries, contents: {} } };
    const began = performance.now();
    sentAt.set(`${student.id} ${round}`, began);
    since = ((await student.json("POST", "/class/student/sync", body)) as SyncReply).point;
    times.push(performance.now() - began);
  }
  return times;
}

/** The longest from the sending of a save to an answer of the board that shows it. */
async function watchBoard(instructor: Visitor, sentAt: Map<string, number>, isOver: () => boolean): Promise<number> {
  let longest = 0;
  while (!isOver() || sentAt.size > 0) {
    const { rows } = (await instructor.json("GET", "/class/instructor/board")) as BoardState;
    await instructor.json("GET", `/class/instructor/lessons/${LESSON}/summary`);
    for (const { id, cells } of rows) {
      for (let round = 0; round <= (cells[LESSON]?.score ?? -1); round++) {
        longest = Math.max(longest, performance.now() - (sentAt.get(`${id} ${round}`) ?? Infinity));
        sentAt.delete(`${id} ${round}`);
      }
    }
    await sleep(BOARD_MS);
  }
  return longest;
}

async function deadline(students: Visitor[], instructor: Visitor, lesson: FullLesson): Promise<Figure[]> {
  const start = performance.now();
  const receipts = students.map((student, index) => {
    const language = LANGUAGES[index % 2]!;
    const lessons = { [LESSON]: { language, files: solvedFiles(lesson, language), answers: {} } };
    return millisecondsFor(() => student.json("POST", "/class/student/hand-in", { student: student.id, lessons }));
  });
  const slowest = Math.max(...(await Promise.all(receipts)));
  while (((await instructor.json("GET", "/class/instructor/board")) as BoardState).waiting > 0) await sleep(BOARD_MS);
  const seconds = (performance.now() - start) / 1000;
  const marks = (await instructor.json("GET", `/class/instructor/lessons/${LESSON}/marks`)) as MarkRow[];
  if (marks.filter(({ score }) => score).length !== students.length) throw new Error("A hand-in got no mark.");
  return [
    under(1000, "ms", `The last receipt of ${students.length} hand-ins at once`, slowest),
    under(120, "s", "The last of their marks", seconds),
  ];
}

export async function measure(): Promise<Figure[]> {
  const lesson = await loadLesson(openCourse(BUNDLED_COURSE_DIR), LESSON);
  const data = new Scratch();
  const server = await runClass(BUNDLED_COURSE_DIR, data.dir, "--jobs", "2");
  let bytes = 0;
  const weigh = (): Promise<unknown> => pidusage(server.pid).then(({ memory }) => (bytes = Math.max(bytes, memory)));
  const scales = setInterval(() => void weigh(), 500);
  try {
    const instructor = await visitorOf(server.origin).teach(server.instructor);
    const students: Visitor[] = [];
    while (students.length < CLASS_SIZE)
      students.push(await visitorOf(server.origin).join(server.students, `Student ${students.length}`));

    const code = JSON.stringify(solvedFiles(lesson, LANGUAGES[0]));
    const sentAt = new Map<string, number>();
    let isOver = false;
    const saving = Promise.all(students.map((student, index) => keepSaving(student, index, code, sentAt)));
    const [times, behind] = await Promise.all([
      saving.finally(() => (isOver = true)),
      watchBoard(instructor, sentAt, () => isOver),
    ]);
    const sorted = times.flat().sort((a, b) => a - b);
    return [
      under(
        100,
        "ms",
        `95% of saves, ${CLASS_SIZE} students each saving every 5 s`,
        sorted[Math.floor(sorted.length * 0.95)]!,
      ),
      under(2000, "ms", "The board, at its furthest behind", behind),
      ...(await deadline(students.slice(0, HAND_INS), instructor, lesson)),
      under(300, "MB", "The server's peak memory, beside its graders", bytes / 2 ** 20),
    ];
  } finally {
    clearInterval(scales);
    pidusage.clear();
    await server.end();
    data[Symbol.dispose]();
  }
}
