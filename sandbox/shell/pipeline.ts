import type { Pipeline } from "unbash";
import { Pipe, type Job, type Sink } from "../kernel/streams";
import { Input } from "./input";
import type { Interpreter } from "./interpreter";
import { ShellArray } from "./shell-array";

/** Starts all the stages together, each in a subshell. */
export function startPipeline(shell: Interpreter, { commands, operators }: Pipeline): Job {
  const { stdio, scope } = shell.context;
  const pipes = operators.map(() => new Pipe());
  const ended = new Set<number>();
  const stages: Job[] = commands.map((command, index) => {
    const [before, after] = [pipes[index - 1], pipes[index]];
    // Writing to a pipe that nobody reads ends the writer, which is how `| head` stops an endless command.
    const stdout: Sink = after
      ? { tty: false, write: (data) => (ended.has(index + 1) ? stages[index]!.signal("SIGKILL") : after.write(data)) }
      : stdio.stdout;
    const stderr = operators[index] === "|&" ? stdout : stdio.stderr;
    const stdin = before ? new Input(before) : stdio.stdin;
    const stage = shell.start({ stdio: { stdin, stdout, stderr } }, (inner) => inner.run(command));
    void stage.done.then(() => {
      ended.add(index);
      after?.end();
    });
    return stage;
  });
  return {
    done: Promise.all(stages.map((stage) => stage.done)).then((statuses) => {
      scope.set("PIPESTATUS", ShellArray.of(statuses.map(String)));
      return statuses.findLast((status) => status !== 0 || !scope.options.pipefail) ?? 0;
    }),
    signal: (signal, options) => stages.forEach((stage) => stage.signal(signal, options)),
  };
}
