import { setTimeout as sleep } from "node:timers/promises";

/** Waits for the converter. "intro:8" takes 8 seconds, and a name that starts with "broken" then fails. */
export async function convert(video) {
  console.log(`Converting ${video}`);
  await sleep(Number(video.split(":")[1]) * 1000);
  if (video.startsWith("broken")) throw new Error(`${video} is broken`);
}
