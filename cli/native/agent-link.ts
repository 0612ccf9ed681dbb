import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { z } from "zod";
import { leavesProject } from "../../sandbox/lesson/work/schema";
import { PACKAGE_DIR } from "../paths";
import { UserError } from "../user-error";
import { isolated, ISOLATED_AGENT, ISOLATED_ROOT, megabytesUsed, NATIVE_LIMITS, type Enclosure } from "./isolation";
import type { Order, Packed, Report } from "./protocol";

export const AGENT_FILE = path.join(PACKAGE_DIR, "dist/cli/native-agent.js");

const LONGEST_LINE = 192 * 2 ** 20;
const MEMORY_POLL_MS = 500;
const SET_UP_MS = 120_000;

const id = z.int();
const bytes = z.string().refine((text) => Buffer.from(text, "base64").toString("base64") === text);
const name = z.string().refine((text) => !leavesProject(text));
const reportSchema: z.ZodType<Report> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("output"), pid: id, stream: z.enum(["stdout", "stderr"]), data: bytes }),
  z.object({ type: z.literal("exit"), pid: id, code: id }),
  z.object({ type: z.literal("connect"), pid: id, socket: id, port: id }),
  z.object({ type: z.literal("data"), socket: id, data: bytes }),
  z.object({ type: z.literal("close"), socket: id }),
  z.object({ type: z.literal("file"), path: name, data: bytes.nullable() }),
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("failed"), code: z.string() }),
  z.object({ type: z.literal("built"), files: z.record(name, bytes) }),
]);

/** One agent, and with it one fresh copy of a project. */
export class AgentLink {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly root: string;
  private readonly ended: Promise<unknown>;
  private memoryWatch: NodeJS.Timeout | undefined;
  private readonly inbox: Report[] = [];
  private unfinished = "";
  private complaints = "";
  private wake: (() => void) | undefined;

  /** Without an enclosure, programs can do all that the user can. */
  constructor(private readonly enclosure: Enclosure | undefined) {
    this.root = enclosure ? ISOLATED_ROOT : mkdtempSync(path.join(tmpdir(), "warren-"));
    const [command, ...args] = enclosure
      ? isolated([process.execPath, ISOLATED_AGENT], { ...enclosure, agent: AGENT_FILE })
      : [process.execPath, AGENT_FILE];
    // A program can read the environment of bubblewrap's first process.
    this.child = spawn(command!, args, { env: enclosure ? { PATH: process.env["PATH"] } : process.env });
    this.ended = new Promise((resolve) => this.child.once("close", resolve));
    void this.ended.then(() => this.stop("it ended the process that runs it, or left that no memory or disk."));
    this.child.on("error", (error) => (this.complaints = error.message));
    this.child.stdin.on("error", () => {});
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => this.read(text));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => (this.complaints ||= text));
  }

  async setUp(files: Packed, built: Packed, ports: number[]): Promise<void> {
    this.send({ type: "set-up", root: this.root, files, built, ports });
    const [answer] = await this.receive(SET_UP_MS);
    if (answer?.type === "ready") {
      // Not sooner, since bubblewrap sees the whole computer's processes until it has set itself up.
      this.memoryWatch = this.enclosure && setInterval(() => this.watchMemory(), MEMORY_POLL_MS);
      return;
    }
    const cause = answer?.type === "failed" ? answer.code : this.complaints.trim() || "no answer came";
    const [, port] = /port (\d+) is in use/.exec(cause) ?? [];
    if (!port) throw new Error(`the programs could not be set up: ${cause}`);
    throw new UserError(
      `the checks need port ${port}, which is in use. Stop RabbitMQ or \`warren broker\`. If \`warren work\` is running, press Check on its page.`,
    );
  }

  send(order: Order): void {
    this.child.stdin.write(`${JSON.stringify(order)}\n`);
  }

  async receive(withinMs: number): Promise<Report[]> {
    if (this.inbox.length === 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.wake = resolve), withinMs)));
      clearTimeout(timer);
      // After a stall, timers fire before what has arrived meanwhile is read.
      if (this.inbox.length === 0) await new Promise(setImmediate);
    }
    return this.inbox.splice(0);
  }

  /** Nothing that was started outlives this. */
  async close(): Promise<void> {
    this.kill();
    await this.ended;
    if (!this.enclosure) rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  private kill(): void {
    clearInterval(this.memoryWatch);
    this.child.stdin.end();
    if (this.enclosure) this.child.kill("SIGKILL");
  }

  private read(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop()!;
    try {
      if (this.unfinished.length > LONGEST_LINE) throw new RangeError();
      for (const line of lines) this.inbox.push(reportSchema.parse(JSON.parse(line)));
    } catch {
      this.child.stdout.destroy();
      this.stop("it broke the machine's protocol.");
    }
    if (this.inbox.length > 0) this.wake?.();
  }

  private watchMemory(): void {
    const { memoryMegabytes } = NATIVE_LIMITS;
    try {
      if (megabytesUsed(this.child.pid!) > memoryMegabytes)
        this.stop(`it used more than ${memoryMegabytes} MB of memory.`);
    } catch {
      // It has just ended.
    }
  }

  private stop(reason: string): void {
    this.inbox.push({ type: "limit", reason });
    this.kill();
    this.wake?.();
  }
}
