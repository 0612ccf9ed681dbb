import type { BrokerSetup } from "../../sandbox/lesson/broker-setup";
import type { Files } from "../../sandbox/lesson/files";
import type { Package } from "../../sandbox/packages/package";
import { Shell } from "../../sandbox/shell/shell";
import { NO_INPUT, TextCapture } from "../../sandbox/kernel/streams";
import { testSimulation } from "./simulation";

/** A shell on the virtual clock. `status` is null while a line runs. */
export function testShell(files: Files = {}, broker: BrokerSetup = "running", packages?: Package[]) {
  const simulation = testSimulation(files, broker, packages);
  const shell = new Shell(simulation.machine, simulation.machine.commands);

  function start(line: string) {
    const [stdout, stderr] = [new TextCapture(), new TextCapture()];
    const job = shell.run(line, { stdin: NO_INPUT, stdout, stderr });
    let status: number | null = null;
    void job.done.then((code) => (status = code));
    async function wait(withinMs = 60_000) {
      await simulation.runUntil(() => status !== null, withinMs);
      return { stdout: stdout.text, stderr: stderr.text, status };
    }
    return { job, wait };
  }

  return { simulation, machine: simulation.machine, start, run: (line: string) => start(line).wait() };
}
