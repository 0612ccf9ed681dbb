import type { Page } from "playwright-core";
import type { Files } from "../../sandbox/lesson/files";

/** Runs a line in a terminal on the wall clock, where programs run at once, and gives all that the terminal showed. */
export function runInTerminal(page: Page, files: Files, line: string): Promise<string> {
  return page.evaluate(
    ([files, line]) =>
      new Promise<string>((resolve) => {
        const machine = window.sandbox.startMachine({ files, broker: "stopped" });
        let output = "";
        const terminal = machine.openTerminal({
          output(text) {
            output += text;
          },
          running(command) {
            if (command !== null) return;
            resolve(output);
            machine.dispose();
          },
        });
        terminal.run(line);
      }),
    [files, line] as const,
  );
}
