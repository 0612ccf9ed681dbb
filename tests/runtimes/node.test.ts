import { describe, expect, test } from "vitest";
import type { EventOf, LogEvent } from "../../sandbox/events/log-event";
import type { Files } from "../../sandbox/lesson/files";
import { runBesideBroker, type Reply } from "../support/live";
import { useSandbox } from "../support/sandbox";

const sandbox = useSandbox();

async function run(source: string, options?: { seed?: number }) {
  return (await sandbox.run({ "main.js": source }, ["node main.js"], options)).terminals[0]!;
}

/** In a terminal, on the wall clock. `keys` are typed once the output shows `after`. */
async function runLive(files: Files, command = "node main.js", typing: { after: string; keys: string }[] = []) {
  const replies = typing.map(({ after, keys }): Reply => [after, keys]);
  const { events, output } = await runBesideBroker(sandbox.page, files, [command], replies);
  const all = <Type extends LogEvent["type"]>(type: Type) =>
    events.filter((event): event is EventOf<Type> => event.type === type);
  return { output, all, end: all("process.ended")[0]! };
}

const CONNECT = `import amqp from "amqplib";
  const connection = await amqp.connect("amqp://localhost"), channel = await connection.createChannel();`;

describe("amqplib", () => {
  test("a callback consumer gets what a promise producer sends, and keeps its heartbeat for ten minutes", async () => {
    const files = {
      "receive.js": `require("amqplib/callback_api").connect("amqp://guest:guest@localhost:5672/%2F", (_, connection) =>
        connection.createChannel((_, channel) => {
          channel.assertQueue("hello");
          channel.consume("hello", (message) => {
            console.log(message.content.length, message.properties.headers);
            channel.ack(message);
          });
        }));`,
      "send.js": `${CONNECT}
        await new Promise((resolve) => setTimeout(resolve, 600_000));
        channel.sendToQueue("hello", Buffer.alloc(400_000), { headers: { by: "ana", tries: 1 } });
        await channel.close();
        await connection.close();`,
    };
    const report = await sandbox.run(files, ["node receive.js", "node send.js"], { untilSeconds: 700 });
    expect(report.terminals).toMatchObject([
      { stdout: "400000 { by: 'ana', tries: 1 }\n", stderr: "", exitCode: null },
      { stderr: "", exitCode: 0 },
    ]);
    expect(report.queues).toEqual([{ name: "hello", ready: 0, unacked: 0 }]);
  });

  test("a closed channel that nobody listens to ends the program", async () => {
    const { stderr, exitCode } = await run(`${CONNECT} await channel.checkQueue("absent").catch(() => {});`);
    expect(stderr).toContain("Unhandled 'error' event");
    expect(stderr).toContain("Error: Channel closed by server: 404 (NOT-FOUND)");
    expect(stderr).toContain("/node_modules/amqplib/lib/channel.js:");
    expect(exitCode).toBe(1);
  });

  test("a wrong port and a wrong host fail as on a laptop", async () => {
    const { stdout } =
      await run(`for (const url of ["amqp://localhost:5673", "amqps://localhost", "amqp://rabit", { hostname: "localhost:5672" }])
      await (await import("amqplib")).connect(url).catch((error) => console.log(error.message));`);
    expect(stdout).toBe(
      "connect ECONNREFUSED 127.0.0.1:5673\nconnect ECONNREFUSED 127.0.0.1:5671\ngetaddrinfo ENOTFOUND rabit\n" +
        "getaddrinfo ENOTFOUND localhost:5672\n",
    );
  });

  test("each frame carries the learner's line, through a burst too", async () => {
    const { all } = await runLive({
      "main.js": `${CONNECT}
        await channel.assertQueue("q");
        channel.sendToQueue("q", Buffer.from("first"));
        for (let i = 0; i < 300; i++) channel.sendToQueue("q", Buffer.alloc(3000));
        await channel.close();
        await connection.close();`,
    });
    expect(all("queue.declared").at(-1)!.source).toEqual({ file: "main.js", line: 3 });
    expect(all("message.published").map(({ source }) => source?.line)).toEqual([4, ...Array(300).fill(5)]);
  });

  test("frames that an exit leaves in amqplib's buffer are reported, and never arrive", async () => {
    const { all } = await runLive({
      "main.js": `${CONNECT} await channel.sendToQueue("q", Buffer.from("lost")); process.exit(0);`,
    });
    expect(all("process.unsent").map(({ method }) => method)).toEqual(["basic.publish"]);
    expect(all("message.published")).toEqual([]);
  });
});

test("TypeScript runs, and its errors have the right line", async () => {
  const { output, end } = await runLive(
    {
      "task.ts": `export interface Task { id: number }\nexport enum Kind { Resize }`,
      "main.ts": `import type { Channel } from "amqplib";
        import { Kind, Task } from "./task.js";
        const task: Task = { id: Kind.Resize + 7 };
        throw new TypeError("task " + (task as Task).id);`,
    },
    "node main.ts",
  );
  expect(output).toContain("/main.ts:4");
  expect(end).toMatchObject({
    exitCode: 1,
    error: { name: "TypeError", message: "task 7", source: { file: "main.ts", line: 4 } },
  });
});

test("a terminal answers a question, and Ctrl+C reaches a handler or ends the program", async () => {
  const asking = `import { createInterface } from "node:readline/promises";
    const lines = createInterface({ input: process.stdin, output: process.stdout });
    const name = await lines.question("Name? ");
    lines.close();
    process.once("SIGINT", () => console.log("Again to quit"));
    setInterval(() => {}, 1000);
    console.log("Hello " + name);`;
  const { end } = await runLive({ "main.js": asking }, "node main.js", [
    { after: "Name? ", keys: "Ana\r" },
    { after: "Hello Ana", keys: "\x03" },
    { after: "Again to quit", keys: "\x03" },
  ]);
  expect(end.exitCode).toBe(130);
});

describe("what the sandbox lacks", () => {
  test.each([
    [`require("express")`, ["the package express"]],
    [`import { v4 } from "uuid"`, ["the package uuid"]],
    [`import("axios").catch((error) => { console.error(error); process.exit(1); })`, ["the package axios"]],
    [
      `import { Worker, isMainThread } from "node:worker_threads"; if (isMainThread) new Worker("./main.js")`,
      ["worker_threads"],
    ],
    [`require("child_process").execSync("ls")`, ["child_process.execSync"]],
    [`import { statfsSync } from "node:fs"; statfsSync(".")`, ["fs.statfsSync"]],
    [`new BroadcastChannel("news")`, ["BroadcastChannel"]],
    [`require("amqlib")`, []],
    [`try { require("chalk"); } catch {} process.exit(1)`, []],
    [`const { exec } = require("child_process"); missing()`, []],
  ])("%s", async (source, features) => {
    const { all, output, end } = await runLive({ "main.js": source });
    expect(all("process.unsupported").map(({ feature }) => feature)).toEqual(features);
    expect(output.includes("not available in this sandbox")).toBe(features.length > 0);
    expect(end.exitCode).toBe(1);
  });
});

test("clocks and chance repeat for a seed", async () => {
  const source = `const crypto = require("crypto");
    setTimeout(() => console.log(Date.now(), new Date(), performance.now(), process.hrtime(), process.uptime(),
      new Intl.DateTimeFormat("en", { timeStyle: "long" }).format(), Math.random(), crypto.randomUUID(), crypto.randomInt(1e9)), 90_000);`;
  const first = await run(source, { seed: 5 });
  expect(first.stdout).toContain(" 90000 ");
  expect((await run(source, { seed: 5 })).stdout).toBe(first.stdout);
  expect((await run(source, { seed: 6 })).stdout).not.toBe(first.stdout);
});

test("an endless chain of immediates lets virtual time pass", async () => {
  const spinner = `(function spin() { setImmediate(spin); })(); setTimeout(() => process.exit(5), 10_000);`;
  expect((await run(spinner)).exitCode).toBe(5);
});

test.each([
  `leak = Array.prototype.leak = require("amqplib").leak = require("fs").leak = process.env.leak = 1; JSON.parse = console.log = null;
   require("events").defaultMaxListeners = 1; setTimeout(() => (leak = 1), 1); process.exit();`,
  `Object.freeze(Array.prototype); Object.defineProperty(globalThis, "leak", { value: 1 });`,
])("a program leaves nothing for the next: %#", async (messy) => {
  const probe = `console.log(globalThis.leak, [].leak, require("amqplib").leak, require("fs").leak, process.env.leak,
    JSON.parse("1"), require("events").defaultMaxListeners, Object.isFrozen(Array.prototype))`;
  const commands = Array.from({ length: 4 }, () => ["node messy.js", "node probe.js"]).flat();
  const { terminals } = await sandbox.run({ "messy.js": messy, "probe.js": probe }, commands);
  expect(terminals.map(({ stdout, stderr }) => stdout + stderr).join("")).toBe(
    `${"undefined ".repeat(5)}1 10 false\n`.repeat(4),
  );
});

test("an ack after blocking through the heartbeats fails as a write, as on RabbitMQ", async () => {
  const { stderr, exitCode } = await run(`import amqp from "amqplib";
    const channel = await (await amqp.connect("amqp://localhost?heartbeat=1")).createChannel();
    await channel.assertQueue("q");
    channel.sendToQueue("q", Buffer.from("job"));
    await channel.consume("q", (message) => {
      for (const end = Date.now() + 5000; Date.now() < end; );
      channel.ack(message);
    });`);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Error: write ECONNRESET")]);
});

test("long work that yields with setImmediate keeps its heartbeats", async () => {
  const { stdout, stderr, exitCode } = await run(`import amqp from "amqplib";
    const connection = await amqp.connect("amqp://localhost?heartbeat=5");
    for (let second = 0; second < 30; second++) {
      for (const end = Date.now() + 1000; Date.now() < end; );
      await new Promise(setImmediate);
    }
    await connection.createChannel();
    console.log("still connected");
    await connection.close();`);
  expect([exitCode, stdout, stderr]).toEqual([0, "still connected\n", ""]);
});
