// Runs beside a student's programs, inside their isolation if they have one. It starts them, and passes their output,
// connections and files to the machine over its standard streams. It knows nothing of the checks.

import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { createServer, type Socket } from "node:net";
import { constants, getPriority, setPriority } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../broker/listen";
import { AMQP_PORT, BUILT_FOLDER, PROJECT_FOLDER, type Order, type Report } from "../protocol";
import { Folder } from "./folder";
import { ownerOf } from "./owner";

/** For the last of a program's output and traffic, which something that it left behind may hold open. */
const LAST_WORDS_MS = 2000;
const LOOK_AT_FILES_MS = 1000;
/** Programs give way to the broker, so that it reads the time of what they do without delay. */
const NICENESS = 5;

const children = new Map<number, ChildProcessWithoutNullStreams>();
const sockets = new Map<number, { pid: number; socket: Socket }>();
let lastSocket = 0;
let project: Folder;
let built: Folder;

function report(message: Report): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function reportFiles(): void {
  for (const [name, data] of project.changes()) report({ type: "file", path: name, data });
}

function signalGroup({ pid }: ChildProcessWithoutNullStreams, signal: string): void {
  if (pid === undefined) return;
  if (process.platform === "win32") return void spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  try {
    process.kill(-pid, signal);
  } catch {
    // All of it has ended already.
  }
}

function adopt(socket: Socket, pid: number | undefined, port: number): void {
  socket.on("error", () => {});
  if (pid === undefined) return void socket.destroy();
  const id = ++lastSocket;
  sockets.set(id, { pid, socket });
  report({ type: "connect", pid, socket: id, port });
  socket.on("data", (data) => report({ type: "data", socket: id, data: data.toString("base64") }));
  socket.on("close", () => {
    sockets.delete(id);
    report({ type: "close", socket: id });
  });
}

/** A stranger, such as a worker that the student left running, is turned away. */
function diallerOf({ remotePort = 0 }: Socket): number | undefined {
  const leaders = [...children.values()].flatMap(({ pid }) => pid ?? []);
  const leader = ownerOf(remotePort, leaders);
  return [...children].find(([, child]) => leader !== undefined && child.pid === leader)?.[0];
}

async function start({ pid, command, args, env }: Extract<Order, { type: "start" }>): Promise<void> {
  // A port of its own tells which program a connection belongs to.
  const own = await listen({ port: 0 }, "", () =>
    createServer({ noDelay: true }, (socket) => adopt(socket, pid, AMQP_PORT)),
  );
  const fill = (text: string): string => text.replaceAll("{out}", () => built.dir);
  const given = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)]));
  const child = spawn(fill(command[0]!), [...command.slice(1).map(fill), ...args], {
    cwd: project.dir,
    env: { ...process.env, AMQP_URL: `amqp://guest:guest@localhost:${own.port}`, ...given },
    detached: process.platform !== "win32",
  });
  children.set(pid, child);
  child.stdin.on("error", () => {});
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (data: Buffer) => report({ type: "output", pid, stream, data: data.toString("base64") }));
  }
  void follow(pid, child).then(() => own.close());
}

async function follow(pid: number, child: ChildProcessWithoutNullStreams): Promise<void> {
  const closing = (part: Socket | typeof child): Promise<unknown> => new Promise((done) => part.once("close", done));
  const closed = closing(child);
  let code: number;
  try {
    const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    code = status ?? 128 + constants.signals[signal];
  } catch (error) {
    report({ type: "output", pid, stream: "stderr", data: Buffer.from(String(error)).toString("base64") });
    code = 127;
  }
  if (process.platform !== "win32") signalGroup(child, "SIGKILL");
  const open = [...sockets.values()].filter((each) => each.pid === pid).map(({ socket }) => closing(socket));
  await Promise.race([Promise.all([closed, ...open]), sleep(LAST_WORDS_MS)]);
  children.delete(pid);
  reportFiles();
  report({ type: "exit", pid, code });
}

function giveWay(pid: number): void {
  try {
    const child = children.get(pid)?.pid;
    if (child) setPriority(child, Math.min(19, getPriority() + NICENESS));
  } catch {
    // It has ended already.
  }
}

async function setUp(order: Extract<Order, { type: "set-up" }>): Promise<void> {
  project = new Folder(path.join(order.root, PROJECT_FOLDER));
  built = new Folder(path.join(order.root, BUILT_FOLDER));
  try {
    for (const [name, data] of Object.entries(order.files)) project.write(name, data);
    for (const [name, data] of Object.entries(order.built)) built.write(name, data);
    for (const port of order.ports) {
      await listen({ port }, "", () => createServer({ noDelay: true }, (each) => adopt(each, diallerOf(each), port)));
    }
  } catch (error) {
    return report({ type: "failed", code: (error as Error).message });
  }
  setInterval(reportFiles, LOOK_AT_FILES_MS);
  try {
    watch(project.dir, reportFiles).on("error", () => {});
  } catch {
    // The system has run out of watches, and the regular look must do.
  }
  report({ type: "ready" });
}

async function obey(order: Order): Promise<void> {
  const child = "pid" in order ? children.get(order.pid) : undefined;
  const socket = "socket" in order ? sockets.get(order.socket)?.socket : undefined;
  switch (order.type) {
    case "set-up":
      return setUp(order);
    case "start":
      await start(order);
      return giveWay(order.pid);
    case "signal":
      return child && signalGroup(child, order.signal);
    case "stdin":
      if (order.data === null) child?.stdin.end();
      else child?.stdin.write(order.data, "base64");
      return;
    case "data":
      return void socket?.write(order.data, "base64");
    case "close":
      if (order.reset && socket?.writable) socket.resetAndDestroy();
      else socket?.end();
      return;
    case "file":
      return project.write(order.path, order.data);
    case "collect":
      return report({ type: "built", files: built.pack() });
  }
}

process.on("exit", () => children.forEach((child) => signalGroup(child, "SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
for await (const line of createInterface({ input: process.stdin })) await obey(JSON.parse(line) as Order);
process.exit(0);
