// Buffers lie outside JavaScript's heap, so no limit of the browser's stops a program that keeps them all.

import { LIMITS, mebibytes } from "../../kernel/limits";
import { running } from "./running";

/** A smaller one costs the heap about as much as it holds. */
const SMALLEST_COUNTED_BYTES = 1024;
const PRESSURE_BYTES = 64 * 1024 * 1024;
const PRESSURE_ROUNDS = 40;
const MAKES_BUFFERS = /^ArrayBuffer$|\d(Clamped)?Array$/;

const UncountedBuffer = ArrayBuffer;
const browserTimeout = setTimeout.bind(globalThis);
/** Made, and not yet seen to be collected. */
let heldBytes = 0;
const collected = new FinalizationRegistry<number>((bytes) => (heldBytes -= bytes));
const sentinels = new FinalizationRegistry<() => void>((announce) => announce());
let auditing = false;
let stopProgram: (reason: string) => void;

/** Counts a buffer that has just been made, for as long as anything holds it. */
export function counted<Made extends ArrayBuffer | ArrayBufferView>(made: Made): Made {
  if (made.byteLength < SMALLEST_COUNTED_BYTES) return made;
  collected.register(ArrayBuffer.isView(made) ? made.buffer : made, made.byteLength);
  heldBytes += made.byteLength;
  // Collections are announced between callbacks, so a loop that never returns can only be stopped on suspicion.
  if (heldBytes > LIMITS.sandboxMemoryBytes) {
    const reason = `it took more than ${mebibytes(LIMITS.sandboxMemoryBytes)} of memory for buffers without a pause.`;
    stopProgram(`${reason} Is a loop endless?`);
    throw new RangeError("Array buffer allocation failed");
  }
  if (heldBytes > LIMITS.nodeBufferBytes && !auditing) running().loop.waitForBrowser(audit());
  return made;
}

/** Garbage is no fault, so only what outlives two collections counts. The first may have begun too early. */
async function audit(): Promise<void> {
  auditing = true;
  const isOver = (): boolean => heldBytes > LIMITS.nodeBufferBytes;
  if ((await collect()) && isOver() && (await collect()) && isOver()) {
    stopProgram(`it held more than ${mebibytes(LIMITS.nodeBufferBytes)} of memory in buffers. Does it keep them all?`);
  }
  auditing = false;
}

/** A script cannot ask for a collection, but large buffers provoke one, and cost nothing while they are untouched. */
async function collect(): Promise<boolean> {
  const seen = { collection: false };
  sentinels.register({}, () => (seen.collection = true));
  const pressure: ArrayBuffer[] = [];
  while (pressure.length < PRESSURE_ROUNDS) {
    const wasSeen = seen.collection;
    // Also lets the other announcements of that collection arrive.
    await new Promise((resolve) => browserTimeout(resolve, 5));
    if (wasSeen) return true;
    pressure.push(new UncountedBuffer(PRESSURE_BYTES));
  }
  return false;
}

export function countBuffers(stop: (reason: string) => void): void {
  stopProgram = stop;
  for (const name of Object.getOwnPropertyNames(globalThis).filter((each) => MAKES_BUFFERS.test(each))) {
    const original = Reflect.get(globalThis, name) as ArrayBufferConstructor;
    const counting: ArrayBufferConstructor = new Proxy(original, {
      construct(target, args, newTarget) {
        const made = Reflect.construct(target, args, newTarget === counting ? target : newTarget) as ArrayBuffer;
        return args[0] instanceof UncountedBuffer ? made : counted(made);
      },
    });
    Reflect.set(globalThis, name, counting);
    Reflect.set(original.prototype, "constructor", counting);
  }
}
