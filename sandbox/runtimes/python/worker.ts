import { servePrograms } from "../process-link";
import type { BootMessage } from "../runtime";
import type { FromWorker } from "../../kernel/protocol";
import { Interpreter } from "./interpreter";
import type { PythonBoot } from "./loader";
import { ProgramRunner } from "./program-runner";
import { rehearsal } from "./rehearsal";
import { toggleImage } from "./snapshot";

async function boot({ port, boot: { code, ...files } }: BootMessage<PythonBoot>): Promise<void> {
  try {
    const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());
    const [stdlib, packages, snapshot] = await Promise.all([
      bytesOf(files.stdlib),
      bytesOf(files.packages),
      bytesOf(files.snapshot),
    ]);
    const readImage = (image: Uint8Array): void => toggleImage(snapshot, image);
    const interpreter = await Interpreter.load(code, { stdlib, packages }, { initialise: false, readImage });
    const runner = new ProgramRunner(interpreter, snapshot);
    if (!(await runner.run(rehearsal()))) throw new Error("its first program crashed");
    servePrograms(port, (link) => runner.run(link));
  } catch (error) {
    port.postMessage({ type: "spent", reason: `Python could not start: ${String(error)}` } satisfies FromWorker);
  }
}

addEventListener("message", ({ data }: MessageEvent<BootMessage<PythonBoot>>) => void boot(data), { once: true });
