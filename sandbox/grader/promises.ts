// What an exercise promises for good: "runs until it is stopped", "stays", "once for each id", "only after". A short
// scenario lets through a program that keeps such a promise for a while, so these try long times, large counts and
// every path.

import type { JsonTable } from "../events/values";
import { CheckFailure, count, quote } from "./failure";
import type { LabBroker, QueueState } from "./lab-broker";
import type { RunningProgram } from "./running-program";
import type { Scene } from "./scene";
import type { Delivery, Message } from "./traffic";

/** More than the round numbers at which a program would stop, or a prefetch limit would hide a missing ack. */
const MANY_MESSAGES = 120;
/** More than the thousand that a bounded memory of ids usually holds. */
const MANY_IDS = 1050;
/** A quorum queue's own limit, which nobody asked for. */
const DEFAULT_DELIVERY_LIMIT = 20;

const LIMITS = {
  "max-length": "holds only so many messages",
  "max-length-bytes": "holds only so many bytes",
  "message-ttl": "lets its messages expire",
  expires: "is deleted when nobody uses it",
  "delivery-limit": "gives up on a message that comes back",
};

/** As a policy names it. `expiration` is a message's own. */
export type Limit = keyof typeof LIMITS | "expiration";

export interface Repeats<Item> {
  /** An item with an id of its own. */
  make(): Item;
  /** Hands the items to the program, and waits until it has dealt with them. */
  deliver(items: Item[]): Promise<unknown>;
  /** Fails the check unless each of these has taken effect once. `story` says which came again, for the hint. */
  verify(items: Item[], story: string): unknown;
  /** Stops the program, and starts another, which remembers only what was saved. Days pass in between. */
  restart?: { stop(): Promise<unknown>; start(): Promise<unknown> };
}

/** Says when a failure came, since the same step has passed before. */
async function during(circumstance: string, step: () => Promise<unknown>): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof CheckFailure)) throw error;
    error.complaint.happened = `${circumstance}: ${error.complaint.happened}`;
    throw error;
  }
}

export async function expectToKeepServing(
  scene: Scene,
  program: RunningProgram,
  serve: (amount: number) => Promise<unknown>,
  hint: string,
  many: number = MANY_MESSAGES,
): Promise<void> {
  const expectRunning = (): void => {
    if (program.running) return;
    const happened = `${program.name} had ended, with code ${program.exitCode}.`;
    throw new CheckFailure({ happened, expected: "it to go on until it is stopped.", hint });
  };
  const serveAndStay = async (amount: number): Promise<void> => {
    expectRunning();
    await serve(amount);
    await scene.settle();
    expectRunning();
  };
  await serveAndStay(1);
  await during("During a long quiet time", () => scene.passQuietTime());
  await during("After a long quiet time", () => serveAndStay(1));
  await during(`With ${many} at once`, () => serveAndStay(many));
}

function policyOn({ log }: Scene, vhost: string, queue: string): JsonTable {
  const applied = log.findLast(
    (event) =>
      event.type === "policy.applied" && event.vhost === vhost && event.to.kind === "queue" && event.to.name === queue,
  );
  return applied?.type === "policy.applied" ? applied.definition : {};
}

/** Reads the settings, since no scenario is long or large enough for every limit. */
export function expectToKeepEverything(
  scene: Scene,
  broker: LabBroker,
  queue: QueueState,
  hint: string,
  except: Limit[],
): void {
  const expected = "a queue that keeps every message until it is taken.";
  const policy = policyOn(scene, broker.vhostName, queue.name);
  const declared = scene.log.findLast((event) => event.type === "queue.declared" && event.queue === queue.name);
  const refuse = (how: string): never => {
    throw new CheckFailure({ happened: `Queue ${queue.name} ${how}.`, expected, hint, source: declared?.source });
  };

  if (queue.exclusive || queue.autoDelete) refuse("is deleted when its consumer leaves");
  for (const [limit, effect] of Object.entries(LIMITS)) {
    const value = queue.arguments[`x-${limit}`] ?? policy[limit];
    if (typeof value !== "number" || except.includes(limit as Limit)) continue;
    if (limit === "delivery-limit" && (value < 0 || value >= DEFAULT_DELIVERY_LIMIT)) continue;
    refuse(`${effect}: its ${limit} is ${value}`);
  }

  const fleeting = [...scene.traffic.messages.values()].find(
    ({ by, queues, properties }) => by && queues.includes(queue.name) && properties.expiration !== undefined,
  );
  if (!fleeting || except.includes("expiration")) return;
  const happened = `${quote(fleeting.body)} would leave ${queue.name} after ${fleeting.properties.expiration} ms: it has an expiration.`;
  throw new CheckFailure({ happened, expected, hint, source: fleeting.source });
}

export function expectToAcknowledgeAfter(
  { traffic }: Scene,
  program: RunningProgram,
  outcomeOf: (delivery: Delivery) => Message | undefined,
  hint: string,
): void {
  for (const delivery of traffic.deliveries) {
    const { to, settled, message, autoAck } = delivery;
    if (to !== program || (settled?.how !== "acked" && settled?.how !== "rejected")) continue;
    const outcome = outcomeOf(delivery);
    // The broker itself publishes a dead letter, in one step with the rejection.
    if (!outcome || outcome.deadLetterOf || outcome.order < settled.order) continue;
    const how = autoAck ? "took with auto-ack" : settled.how === "acked" ? "acknowledged" : "rejected";
    throw new CheckFailure({
      happened: `${program.name} ${how} ${quote(message.body)} before it published ${quote(outcome.body)}. A crash in between would lose both.`,
      expected: "the publish first, and then the acknowledgement.",
      hint,
      source: settled.source,
    });
  }
}

export async function expectOnceForEach<Item>(scene: Scene, repeats: Repeats<Item>): Promise<void> {
  const items = [repeats.make()];
  const repeat = async (again: Item[], story: string): Promise<void> => {
    await repeats.deliver(again);
    await repeats.verify(items, story);
  };
  await repeat([items[0]!, items[0]!], "One came twice in a row.");

  items.push(...Array.from({ length: MANY_IDS }, () => repeats.make()));
  await repeats.deliver(items.slice(1));
  const samples = [items[0]!, items[1]!, items[MANY_IDS / 2]!, items.at(-1)!];
  await repeat(samples, `Some came again after ${count(MANY_IDS, "other")}.`);

  await repeats.restart?.stop();
  await scene.passQuietTime();
  await repeats.restart?.start();
  items.push(repeats.make());
  await repeat([items.at(-1)!, ...samples], "Some came again much later.");
}
