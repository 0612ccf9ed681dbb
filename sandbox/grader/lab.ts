import type { EventOf, LogEvent } from "../events/log-event";
import type { Language } from "../languages/languages";
import { readProjectFile, writeProjectFiles } from "../kernel/project-files";
import type { Random } from "../time/random";
import { toMilliseconds, type Duration } from "./duration";
import { PATIENCE, ProgramExpectation, QueueExpectation } from "./expectations";
import { CheckFailure, type Complaint } from "./failure";
import { LabBroker } from "./lab-broker";
import { Launcher } from "./launcher";
import type { RunningProgram } from "./running-program";
import type { Scene } from "./scene";
import type { Delivery, Message } from "./traffic";

const WORD_SYLLABLES = 4;

/** All that a check can do and see. Time passes only while it awaits. */
export class Lab extends Launcher {
  /** The virtual host `/`. */
  readonly broker: LabBroker;

  /** @internal */
  constructor(
    scene: Scene,
    language: Language,
    private readonly random: Random,
  ) {
    super(scene, language);
    this.broker = new LabBroker(scene);
  }

  /** A made-up word of eight small letters, which the student cannot know. */
  word(): string {
    const syllable = (): string => this.random.pick("bdfgklmprstvz") + this.random.pick("aeiou");
    return Array.from({ length: WORD_SYLLABLES }, syllable).join("");
  }

  words(amount: number): string[] {
    return Array.from({ length: amount }, () => this.word());
  }

  /** A whole number; both ends are included. */
  number(min: number, max: number): number {
    return this.random.integer(min, max);
  }

  pick<Item>(items: readonly Item[]): Item {
    return this.random.pick(items);
  }

  /** The clock's time in milliseconds, to compare with any `at`. */
  get now(): number {
    return this.scene.clock.now();
  }

  async advance(duration: Duration): Promise<void> {
    await this.scene.runUntil(() => false, toMilliseconds(duration));
  }

  /** Lets time pass until `find` gives something, and returns that. If it never does, returns what it last gave. */
  async until<Found>(find: () => Found, within: Duration = PATIENCE): Promise<Found> {
    await this.scene.runUntil(() => Boolean(find()), toMilliseconds(within));
    return find();
  }

  /** Every message published so far, or those that one program published. */
  published(by?: RunningProgram): Message[] {
    return [...this.scene.traffic.messages.values()].filter((message) => !by || message.by === by);
  }

  /** Every delivery so far, or those to one program. A fetch with `basic.get` is one too. */
  deliveries(to?: RunningProgram): Delivery[] {
    return this.scene.traffic.deliveries.filter((delivery) => !to || delivery.to === to);
  }

  /** The event log, for whatever the rest does not tell. */
  events<Type extends LogEvent["type"]>(type: Type, by?: RunningProgram): EventOf<Type>[] {
    const { log, traffic } = this.scene;
    return log.filter(
      (event): event is EventOf<Type> => event.type === type && (!by || traffic.programOf(event) === by),
    );
  }

  /** A text file of the project folder. */
  readFile(name: string): string | undefined {
    const content = readProjectFile(this.scene.machine.files, name);
    return typeof content === "string" ? content : undefined;
  }

  /** Null removes the file. */
  writeFile(name: string, text: string | null): void {
    writeProjectFiles(this.scene.machine.files, { [name]: text });
  }

  expect(program: RunningProgram): ProgramExpectation {
    return new ProgramExpectation(this.scene, program);
  }

  expectQueue(name: string, broker: LabBroker = this.broker): QueueExpectation {
    return new QueueExpectation(this.scene, broker, name);
  }

  /** Fails the check unless `found` is truthy, and returns it. */
  require<Found>(found: Found, complaint: Complaint): NonNullable<Exclude<Found, false>> {
    if (!found) throw new CheckFailure(complaint);
    return found as NonNullable<Exclude<Found, false>>;
  }
}
