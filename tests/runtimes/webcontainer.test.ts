// A WebContainer cannot boot without its hosts, so its parts are tested on what it imitates: Node and a folder.

import type { WebContainer } from "@webcontainer/api";
import amqp from "amqplib";
import fc from "fast-check";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Writable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Broker } from "../../sandbox/broker/broker";
import type { FileUpdates, LiveMachine } from "../../sandbox/host/shared/api";
import { wallClock } from "../../sandbox/host/shared/wall-clock";
import { ContainerFiles, type ContainerFs } from "../../sandbox/host/page/webcontainer/files";
import { connectRelay } from "../../sandbox/host/page/webcontainer/relay";
import { openContainerTerminal } from "../../sandbox/host/page/webcontainer/terminal";
import { encodeMessage, messageReader } from "../../sandbox/runtimes/webcontainer/relay-protocol";
import { Random } from "../../sandbox/time/random";
import { SEED } from "../support/seeds";

function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "warren-container-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

async function startRelay() {
  const broker = new Broker({ clock: wallClock, random: new Random(1) });
  const openBrokerSocket: LiveMachine["openBrokerSocket"] = (_label, listener) => {
    const closed = () => listener.closed();
    const write = (bytes: Uint8Array) => (listener.data(bytes), true);
    const socket = broker.accept(
      { write, end: closed, reset: closed, setReading() {} },
      { host: "127.0.0.1", port: 1, loopback: true },
    );
    return { send: (bytes) => socket.receive(bytes), close: () => socket.closed() };
  };

  const script = path.join(temporaryFolder(), "relay.cjs");
  fs.copyFileSync("dist/assets/webcontainer/relay.js", script);
  const relay = spawn(process.execPath, [script, "0"]);
  onTestFinished(() => void relay.kill());
  const streams = {
    input: Writable.toWeb(relay.stdin) as WritableStream<string>,
    // It never closes, since the API promises only `exit`.
    output: new ReadableStream<string>({
      start: (output) => void relay.stdout.setEncoding("utf8").on("data", (text: string) => output.enqueue(text)),
    }),
    exit: new Promise<number>((resolve) => relay.on("exit", resolve)),
  };
  return { broker, relay, url: `amqp://localhost:${await connectRelay(streams, { openBrokerSocket })}` };
}

test("amqplib exchanges a large binary message between two connections through the relay", async () => {
  const { broker, url } = await startRelay();
  const [producer, consumer] = await Promise.all([amqp.connect(url), amqp.connect(url)]);
  const [sending, receiving] = await Promise.all([producer.createChannel(), consumer.createChannel()]);
  await receiving.assertQueue("pictures");
  const body = randomBytes(300_000);
  sending.sendToQueue("pictures", body);
  const received = await new Promise<amqp.ConsumeMessage | null>(
    (resolve) => void receiving.consume("pictures", resolve),
  );
  expect(received?.content.equals(body)).toBe(true);

  await Promise.all([producer.close(), consumer.close()]);
  expect(broker.vhost("/").queue("pictures").ready).toBe(1);
});

test("a connection that either side drops is dropped on the other", async () => {
  const { broker, relay, url } = await startRelay();
  const failure = once(await amqp.connect(url), "error");
  broker.cutConnection([...broker.connections.keys()][0]!);
  expect(String(await failure)).toContain("Unexpected close");

  (await amqp.connect(url)).on("error", () => {});
  relay.kill();
  await vi.waitFor(() => expect(broker.connections.size).toBe(0));
});

test("bytes survive a terminal that echoes, adds carriage returns and cuts text anywhere", () => {
  const property = fc.property(
    fc.uint8Array({ maxLength: 6000, size: "max" }),
    fc.integer({ min: 1, max: 500 }),
    (bytes, step) => {
      const message = { type: "data", id: 7, bytes } as const;
      const text = `${encodeMessage("page", message)}\x1b[0J${encodeMessage("relay", message)}`.replaceAll(
        "\n",
        "\r\n",
      );
      const received: number[] = [];
      const read = messageReader("relay", (part) => part.type === "data" && received.push(...part.bytes));
      for (let start = 0; start < text.length; start += step) read(text.slice(start, start + step));
      expect(received).toEqual([...bytes]);
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 30 });
});

test("the editor hears of a program's changes, but not of its own or of packages", async () => {
  const folder = temporaryFolder();
  const at = (name: string) => path.join(folder, name);
  let changed = (_event: "change", _name: string) => {};
  const methods = (["mkdir", "readdir", "readFile", "rm", "writeFile"] as const).map((method) => [
    method,
    (name: string, argument: never) => (fs.promises[method] as (...args: unknown[]) => unknown)(at(name), argument),
  ]);
  const watch = (_name: string, _options: unknown, listener: typeof changed) => ((changed = listener), { close() {} });
  const files = new ContainerFiles({ ...Object.fromEntries(methods), watch } as ContainerFs);
  const heard: FileUpdates[] = [];
  files.subscribe((updates) => heard.push(updates));

  await files.update({ "src/send.js": "one", "logo.png": { base64: "/w==" } });
  expect([...fs.readFileSync(at("logo.png"))]).toEqual([255]);
  fs.rmSync(at("src"), { recursive: true });
  for (const name of ["node_modules/a.js", "out/log.txt"]) {
    fs.mkdirSync(path.dirname(at(name)));
    fs.writeFileSync(at(name), "text");
  }
  for (const name of ["logo.png", "node_modules/a.js", "out", "src"]) changed("change", name);
  await files.update({});
  expect(heard).toEqual([{ "out/log.txt": "text" }, { "src/send.js": null }]);
});

test("a restart types its command only once the shell's prompt is back", async () => {
  const log: (string | null)[] = [];
  const { readable: output, writable } = new TransformStream<string, string>();
  const input = new WritableStream<string>({ write: (keys) => void log.push(`keys: ${keys}`) });
  const container = { spawn: async () => ({ input, output, exit: new Promise(() => {}) }), on: () => () => {} };
  const terminal = openContainerTerminal(container as unknown as WebContainer, {
    output() {},
    running: (command) => log.push(command),
  });
  const screen = writable.getWriter();
  // One character at a time, since a mark may be cut anywhere.
  const mark = (name: string) => Promise.all(Array.from(`\x1b]654;${name}\x07`, (text) => screen.write(text)));

  terminal.run("node a.js");
  await mark("interactive");
  await mark("prompt");
  terminal.input("\x03");
  terminal.run("node a.js");
  await mark("exit=0:130");
  await mark("prompt");
  const started = ["node a.js", "keys: node a.js\r"];
  await vi.waitFor(() => expect(log).toEqual([...started, "keys: \x03", null, ...started]));
});
