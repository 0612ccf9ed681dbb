// The observatory alone on a page, over a real machine, so that nothing else is measured with it.

import "../../app/ui/tokens.css";
import "../../app/ui/base.css";
import { createRoot } from "react-dom/client";
import { Observatory } from "../../app/observatory/observatory";
import type { LogEvent } from "../../sandbox/events/log-event";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { createSandbox } from "../../sandbox/host/page/client";

const sandbox = createSandbox({ assetsUrl: "/assets/" });
const nodes = Number(new URLSearchParams(location.search).get("nodes"));
const machine = sandbox.startMachine({ files: {}, broker: { nodes } });
const listeners = new Set<(events: LogEvent[]) => void>();

const feed: BrokerFeed = {
  ...machine,
  onEvents(listener) {
    listeners.add(listener);
    return machine.onEvents(listener);
  },
};

const bench = {
  machine,
  warm: () => sandbox.warm("node"),
  /** Resolves to what the command printed. */
  run: (command: string) =>
    new Promise<string>((resolve) => {
      let output = "";
      let hasStarted = false;
      const terminal = machine.openTerminal({
        output: (text) => (output += text),
        running(line) {
          if (line === null && hasStarted) resolve(output);
          hasStarted ||= line !== null;
        },
      });
      terminal.run(command);
    }),
  /** Shows events as if the machine had sent them. */
  inject: (events: LogEvent[]) => listeners.forEach((listener) => listener(events)),
};

declare global {
  var picture: typeof bench;
}
globalThis.picture = bench;
createRoot(document.querySelector("main")!).render(<Observatory feed={feed} editable />);
