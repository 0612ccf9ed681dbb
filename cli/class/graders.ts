// Grades what waits in the database, so a restart carries on where the last run ended.

import type { CheckRequest } from "../../sandbox/grader/verdict";
import type { SandboxWork } from "../grade/entries/work";
import { Examiner, isFinal, requestFor, type Attempt } from "../grade/examiner";
import type { Classroom } from "./classroom";

const RETRY_MS = 15_000;
/** Then the browsers close, and give their memory back. */
const IDLE_MS = 5 * 60_000;

type Job = (examiner: Examiner) => Promise<void>;

async function attemptTwice(examiner: Examiner, request: CheckRequest): Promise<Attempt> {
  const first = await examiner.attempt(request, false);
  if (isFinal(first)) return first;
  await examiner.close();
  return examiner.attempt(request, true);
}

export class Graders {
  /** Why nothing is being graded. */
  problem: string | undefined;
  private readonly all: Examiner[];
  private readonly idle: Examiner[];
  private readonly underWay = new Set<number>();
  /** An instructor is waiting for each, so they go first. */
  private readonly requested: Job[] = [];
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly room: Classroom,
    jobs: number,
  ) {
    this.all = Array.from({ length: jobs }, () => new Examiner());
    this.idle = [...this.all];
  }

  wake(): void {
    while (!this.isClosed && this.idle.length > 0) {
      const job = this.requested.shift() ?? this.nextHandIn();
      if (!job) break;
      void this.run(job, this.idle.pop()!);
    }
    if (this.idle.length === this.all.length) this.later(IDLE_MS, () => this.rest());
  }

  attempt(request: CheckRequest): Promise<Attempt> {
    return new Promise((resolve, reject) => {
      this.requested.push((examiner) => examiner.attempt(request, true).then(resolve, reject));
      this.wake();
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await Promise.allSettled(this.all.map((examiner) => examiner.close()));
  }

  private async run(job: Job, examiner: Examiner): Promise<void> {
    clearTimeout(this.timer);
    try {
      await job(examiner);
      this.problem = undefined;
    } catch (error) {
      if (this.isClosed) return;
      const problem = `Grading is held up, and will be tried again: ${(error as Error).message}`;
      if (problem !== this.problem) console.error((this.problem = problem));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref());
    }
    this.idle.push(examiner);
    this.wake();
  }

  private nextHandIn(): Job | undefined {
    const { room, underWay } = this;
    const handIn = room.handIns.waiting(room.course.slugs, underWay.size + 1).find(({ id }) => !underWay.has(id));
    if (!handIn) return undefined;
    underWay.add(handIn.id);
    return async (examiner) => {
      try {
        const lesson = room.lesson(handIn.lesson);
        const basis = room.basisOf(lesson);
        const work = {
          ...(handIn.work as Extract<SandboxWork, { kind: "handed-in" }>),
          files: room.handIns.filesOf(handIn),
        };
        const request = requestFor(lesson, work, room.seedOf(room.students.withId(handIn.student)));
        const attempt = await attemptTwice(examiner, request);
        // The course may have been published again meanwhile.
        const present = room.course.lessons.find(({ slug }) => slug === lesson.slug);
        if (!this.isClosed && present && room.basisOf(present) === basis) room.handIns.record(handIn, basis, attempt);
      } finally {
        underWay.delete(handIn.id);
      }
    };
  }

  private async rest(): Promise<void> {
    const resting = this.idle.splice(0);
    await Promise.allSettled(resting.map((examiner) => examiner.close()));
    this.idle.push(...resting);
    this.wake();
  }

  private later(delay: number, act: () => Promise<void>): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void act(), delay).unref();
  }
}
