// One class: its database, its course, and the parts that work on them.

import { CLASS_PATHS, type ClassSettings } from "../../sandbox/lesson/class";
import { UserError } from "../user-error";
import { Board } from "./board";
import type { ClassCourse, Lesson } from "./course";
import { Graders } from "./graders";
import { HandIns } from "./hand-ins";
import { Logins } from "./logins";
import { MarkSender } from "./lti/mark-sender";
import { Marks } from "./marks";
import { refuse } from "./refusal";
import { Saves } from "./saves";
import { newSecret, newSeed } from "./secrets";
import type { Store } from "./store";
import { Students, type Student } from "./students";

export class Classroom {
  /** Where browsers reach the class. It is known once the server listens. */
  url = new URL("http://localhost/");
  /** When the disk last refused a write. */
  diskFaultAt = 0;
  readonly students: Students;
  readonly logins: Logins;
  readonly saves: Saves;
  readonly handIns: HandIns;
  readonly graders: Graders;
  readonly marks = new Marks(this);
  readonly board = new Board(this);
  readonly markSender = new MarkSender(this);

  constructor(
    readonly store: Store,
    public course: ClassCourse,
    jobs: number,
  ) {
    if (store.setting("id") === undefined) {
      const first = { id: newSecret(4), course: course.courseId, seed: newSeed(), joinable: true, ownSeeds: false };
      const keys = { joinKey: newSecret(12), instructorKey: newSecret(24) };
      store.transaction(() => Object.entries({ ...first, ...keys }).forEach(([name, value]) => store.set(name, value)));
    }
    this.students = new Students(store);
    this.logins = new Logins(store, store.setting<string>("id")!, () => this.url.protocol === "https:");
    this.saves = new Saves(store);
    this.handIns = new HandIns(store);
    this.graders = new Graders(this, jobs);
    this.useCourse(course);
    this.board.load();
    this.markSender.start();
  }

  get settings(): ClassSettings {
    return { joinable: this.store.setting("joinable")!, ownSeeds: this.store.setting("ownSeeds")! };
  }

  get joinLink(): string {
    return `${this.url.origin}/?join=${this.store.setting<string>("joinKey")}`;
  }

  get instructorLink(): string {
    return `${this.url.origin}${CLASS_PATHS.board}?key=${this.store.setting<string>("instructorKey")}`;
  }

  linkOf({ key }: Student): string {
    return `${this.url.origin}/?student=${key}`;
  }

  lesson(slug: string): Lesson {
    return this.course.lessons.find((each) => each.slug === slug) ?? refuse(404, "The course has no such lesson.");
  }

  seedOf(student: Student): number {
    return this.settings.ownSeeds ? student.seed : this.store.setting<number>("seed")!;
  }

  basisOf({ print }: Lesson): string {
    return `${print} ${this.settings.ownSeeds ? "own" : "shared"}`;
  }

  /** Hand-ins whose checks have changed are graded again. */
  useCourse(course: ClassCourse): void {
    const id = this.store.setting<string>("course");
    if (course.courseId !== id) {
      throw new UserError(`this class takes the course ${id}, and not ${course.courseId}. Give another --data.`);
    }
    this.store.transaction(() => this.forgetStaleVerdicts(course));
    this.course = course;
    this.graders.wake();
  }

  changeSettings(settings: Partial<ClassSettings>): void {
    this.store.transaction(() => {
      for (const [name, value] of Object.entries(settings)) this.store.set(name, value);
      this.forgetStaleVerdicts(this.course);
    });
    this.graders.wake();
  }

  async close(): Promise<void> {
    await Promise.all([this.graders.close(), this.markSender.stop()]);
    this.store.close();
  }

  private forgetStaleVerdicts({ lessons }: ClassCourse): void {
    for (const lesson of lessons) this.handIns.forgetVerdicts(lesson.slug, this.basisOf(lesson));
  }
}
