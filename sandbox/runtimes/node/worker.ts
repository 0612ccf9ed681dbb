// The worker that runs a learner's JavaScript, one program after another.

import type { FromWorker } from "../../kernel/protocol";
import { ProcessLink, servePrograms } from "../process-link";
import { rehearsalLaunch } from "../rehearsal-launch";
import type { BootMessage } from "../runtime";
import { Baseline } from "./baseline";
import { countBuffers } from "./buffer-count";
import { BUILTINS, resetBuiltins } from "./builtins";
import { Process } from "./builtins/process";
import { installGlobals } from "./globals";
import { Program } from "./program";
import { running, setRunning } from "./running";
import { installStackFormat } from "./stack";

/** Run while the worker is still a spare, so that the learner's first program finds amqplib and the parser compiled. */
const REHEARSAL = rehearsalLaunch([
  "-e",
  `import amqp from "amqplib"; amqp.connect(); console.log({ a: Buffer.from("a") }); process.exit();`,
]);

async function boot({ port, isSpare }: BootMessage<null>): Promise<void> {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    running().onRejection(event.reason, event.promise);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    running().onException(event.error);
  });
  installGlobals();
  installStackFormat();
  countBuffers((reason) => {
    running().link.flush();
    port.postMessage({ type: "spent", reason } satisfies FromWorker);
  });
  const baseline = new Baseline([globalThis, BUILTINS, Process]);

  async function runProgram(link: ProcessLink): Promise<boolean> {
    const program = new Program(link);
    setRunning(program);
    await program.run();
    resetBuiltins();
    return baseline.restore() && !program.loop.hasBrowserWork;
  }

  if (isSpare) await runProgram(new ProcessLink(REHEARSAL, () => {}));
  servePrograms(port, runProgram);
}

addEventListener("message", ({ data }: MessageEvent<BootMessage<null>>) => void boot(data), { once: true });
