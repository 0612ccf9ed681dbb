// Programs that would never end, or would take all memory, and right ones that look like them.

import { expect, test } from "vitest";
import { useSandbox } from "../support/sandbox";

const sandbox = useSandbox();

async function run(command: string, main: string, untilSeconds = 600) {
  return (await sandbox.run({ main }, [`${command} main`], { untilSeconds })).terminals[0]!;
}

const HEAP_HOG = "const all = []; for (;;) all.push(new Array(1e6).fill(1.5));";

test.each([
  ["node", HEAP_HOG, /1536 MiB of memory|computed for 3 seconds/],
  ["node", `${HEAP_HOG} // A second crash of one page.`, /1536 MiB of memory|computed for 3 seconds/],
  ["node", "const all = []; setInterval(() => all.push(Buffer.alloc(2e7, 1)), 100);", /held more than 512 MiB/],
  ["node", "const all = []; setInterval(() => all.push(new Float64Array(1e6)), 100);", /held more than 512 MiB/],
  ["node", "const all = []; for (;;) try { all.push(new ArrayBuffer(1e7)); } catch {}", /for buffers without a pause/],
  ["node", "setInterval(() => {}, 1);", /woke more than 10,000 times/],
  ["python", "import time\nwhile True: time.sleep(0.0001)", /woke more than 10,000 times/],
  ["node", "let sum = 0; setInterval(() => { for (let n = 0; n < 1e8; n++) sum ^= n; }, 100);", /15 seconds in all/],
])("%s is stopped, with the cause, in: %s", async (command, source, cause) => {
  expect(await run(command, source)).toMatchObject({ exitCode: 137, stderr: expect.stringMatching(cause) });
  expect(await run("node", 'console.log("next")')).toMatchObject({ stdout: "next\n", exitCode: 0 });
});

test("buffers that a program lets go of do not count", async () => {
  const source = `let left = 200;
    const timer = setInterval(() => { globalThis.last = Buffer.alloc(2e7); if (--left === 0) clearInterval(timer); }, 100);
    console.log(new Uint8Array(1).constructor === Uint8Array, Buffer.alloc(1) instanceof Uint8Array);`;
  expect(await run("node", source)).toMatchObject({ stdout: "true true\n", stderr: "", exitCode: 0 });
});

test("a program that polls between tiny sleeps outlasts a long check", async () => {
  const source = `import pika, time
connection = pika.BlockingConnection()
end = time.time() + 300
while time.time() < end:
    connection.process_data_events(0)
    time.sleep(0.001)
print("done")`;
  expect(await run("python", source)).toMatchObject({ stdout: "done\n", exitCode: 0 });
});
