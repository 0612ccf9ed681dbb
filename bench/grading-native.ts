// The scenarios of content/work-queues/checks.ts, played with native programs on real RabbitMQ. Each takes the fewest
// dots that its check may draw, and waits only as long as it must.

import amqp from "amqplib";
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PACKAGE_DIR } from "../cli/paths";
import type { Files } from "../sandbox/lesson/files";
import { interpreterOf, programFileNames, type Language } from "../sandbox/languages/languages";
import { startRabbitMq, type RealRabbit } from "../tests/support/rabbitmq";
import { Scratch } from "../tests/support/site";
import { millisecondsFor } from "./figure";
import { nativeInterpreter } from "./native";

const PATIENCE_MS = 60_000;

class NativeProgram {
  private output = "";
  readonly ended: Promise<unknown>;

  constructor(private readonly child: ChildProcessWithoutNullStreams) {
    child.stdout.on("data", (chunk: Buffer) => (this.output += chunk.toString()));
    this.ended = once(child, "exit");
  }

  async prints(...lines: string[]): Promise<this> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!lines.every((line) => this.output.includes(line))) await once(this.child.stdout, "data", { signal });
    return this;
  }

  async kill(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.ended;
  }
}

interface NativeLab {
  queue(...tasks: string[]): Promise<void>;
  worker(): NativeProgram;
  rabbit: RealRabbit;
}

const SCENARIOS: ((lab: NativeLab) => Promise<unknown>)[] = [
  (lab) => lab.queue("a b c.."),
  async (lab) => {
    const worker = await lab.worker().prints("Waiting");
    for (const task of ["a.b c...", "d"]) {
      await lab.queue(task);
      await worker.prints(`Done ${task}`);
    }
  },
  async (lab) => {
    await lab.queue("a.", "b");
    await lab.worker().prints("Done a.", "Done b");
  },
  async (lab) => {
    await lab.queue(`a${".".repeat(30)}`, "b..", "c..", "d.");
    await lab.worker().prints("Working on a");
    await lab.worker().prints("Done b", "Done c", "Done d");
  },
  async (lab) => {
    await lab.queue("a....");
    const first = await lab.worker().prints("Working on a");
    await sleep(3800);
    await first.kill();
    await lab.worker().prints("Done a");
  },
  async (lab) => {
    await lab.queue("a........", "b...");
    const first = await lab.worker().prints("Working on a");
    await sleep(1000);
    await lab.rabbit.rabbitmqctl("stop_app");
    await lab.rabbit.rabbitmqctl("start_app");
    await first.kill();
    await lab.worker().prints("Done a", "Done b");
  },
];

async function clearQueue({ url }: RealRabbit): Promise<void> {
  const connection = await amqp.connect(url);
  await (await connection.createChannel()).deleteQueue("task_queue");
  await connection.close();
}

/** The broker has a port of its own, so that is the one change to the programs. */
function onPort(code: string, port: number): string {
  const changed = code
    .replace('"localhost"', `"127.0.0.1", ${port}`)
    .replace("amqp://localhost", `amqp://127.0.0.1:${port}`);
  if (changed === code) throw new Error("The solution no longer names its broker in a way that this knows.");
  return changed;
}

/** Starting RabbitMQ is not counted. */
export async function nativeSeconds(language: Language, files: Files): Promise<number> {
  const { command, env } = nativeInterpreter(interpreterOf(language));
  const rabbit = await startRabbitMq();
  const scratch = new Scratch().write({ "package.json": '{ "type": "module" }' });
  const programs: NativeProgram[] = [];
  const start = (name: string, ...args: string[]): NativeProgram => {
    const options = { cwd: scratch.dir, env: { ...env, PYTHONUNBUFFERED: "1" } };
    programs.push(new NativeProgram(spawn(command, [programFileNames(name, language)[0]!, ...args], options)));
    return programs.at(-1)!;
  };
  const killAll = (): Promise<unknown> => Promise.all(programs.splice(0).map((program) => program.kill()));
  const queue = async (...tasks: string[]): Promise<void> => {
    for (const task of tasks) await (await start("new_task", task).prints("Queued")).ended;
  };

  try {
    symlinkSync(path.join(PACKAGE_DIR, "node_modules"), scratch.path("node_modules"));
    for (const [name, code] of Object.entries(files)) scratch.write({ [name]: onPort(code as string, rabbit.port) });
    const milliseconds = await millisecondsFor(async () => {
      for (const scenario of SCENARIOS) {
        await scenario({ queue, worker: () => start("worker"), rabbit });
        await killAll();
        await clearQueue(rabbit);
      }
    });
    return milliseconds / 1000;
  } finally {
    await killAll();
    await rabbit.stop();
    scratch[Symbol.dispose]();
  }
}
