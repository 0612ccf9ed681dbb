import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const tries = new Map();
const count = (event, mark) => event.split(mark).length - 1;

/** Adds a line to history.txt. Takes a second for each "." in the event, and fails once for each "!". */
export async function record(event) {
  tries.set(event, (tries.get(event) ?? 0) + 1);
  if (tries.get(event) <= count(event, "!")) throw new Error("The database is busy");
  tries.delete(event);
  await sleep(count(event, ".") * 1000);
  appendFileSync("history.txt", `${event}\n`);
}
