// Only a lesson with `runtime: webcontainer` loads this file. It is the one part of Warren that contacts another host.

import { WebContainer } from "@webcontainer/api";
import type { Files } from "../../../lesson/files";
import { EMBEDDER_POLICY } from "../../../lesson/site";
import type { LiveMachine } from "../../shared/api";
import { ContainerFiles } from "./files";
import { connectRelay } from "./relay";
import { openContainerTerminal } from "./terminal";

const AMQP_PORT = 5672;
const BOOT_TIMEOUT_SECONDS = 45;
const [, coep] = EMBEDDER_POLICY;
/** The page that the API embeds. A frame that fails to load says nothing, so we ask for it ourselves first. */
const RUNTIME_PAGE = `https://stackblitz.com/headless?coep=${coep}`;

/** A page can have only one container, so a new one waits until the last has gone. */
let lastContainerGone: Promise<unknown> = Promise.resolve();

/**
 * The same machine, with its terminals and files in a WebContainer. Disposing of the result leaves `machine` running.
 * Rejects with a reason that is fit to show to a learner.
 */
export async function bootWebContainer(machine: LiveMachine, files: Files, assetsUrl: string): Promise<LiveMachine> {
  if (!crossOriginIsolated) {
    throw new Error(
      "This page is not cross-origin isolated, which a WebContainer needs. Its server must send the COOP and COEP headers.",
    );
  }
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    const reason = `The WebContainer did not start within ${BOOT_TIMEOUT_SECONDS} seconds. A content blocker, a firewall or a ban on third-party cookies may be in its way.`;
    timer = setTimeout(() => reject(new Error(reason)), BOOT_TIMEOUT_SECONDS * 1000);
  });
  try {
    return await Promise.race([timeout, boot(machine, files, assetsUrl, timeout)]);
  } finally {
    clearTimeout(timer);
  }
}

async function boot(
  machine: LiveMachine,
  files: Files,
  assetsUrl: string,
  timeout: Promise<never>,
): Promise<LiveMachine> {
  await fetch(RUNTIME_PAGE, { mode: "no-cors", credentials: "omit" }).catch((cause: unknown) => {
    throw new Error(
      "The WebContainer needs stackblitz.com, which cannot be reached. You may be offline, or it may be blocked.",
      { cause },
    );
  });

  let release = (): void => {};
  const previous = lastContainerGone;
  lastContainerGone = new Promise<void>((resolve) => (release = resolve));
  await previous;

  let container: WebContainer | undefined;
  const tearDown = (): void => {
    container?.teardown();
    container = undefined;
    release();
  };
  try {
    container = await WebContainer.boot({ coep, workdirName: "lab" });
    const shared = new ContainerFiles(container.fs);
    const started = Promise.all([shared.update(files), startRelay(container, machine, assetsUrl)]);
    // A container that is late must go too, or no other could ever boot.
    await Promise.race([timeout, failureOf(container), started]);
    return inContainer(machine, container, shared, tearDown);
  } catch (cause) {
    tearDown();
    throw new Error(`The WebContainer could not start: ${cause instanceof Error ? cause.message : String(cause)}`, {
      cause,
    });
  }
}

/** The API reports its own faults, such as blocked third-party storage, by this event. */
function failureOf(container: WebContainer): Promise<never> {
  return new Promise((_resolve, reject) => container.on("error", ({ message }) => reject(new Error(message))));
}

async function startRelay(container: WebContainer, machine: LiveMachine, assetsUrl: string): Promise<void> {
  const response = await fetch(`${assetsUrl}webcontainer/relay.js`);
  if (!response.ok) throw new Error(`the site has no relay script (HTTP ${response.status})`);
  // In node_modules, where the editor does not show it. Node has read it before `npm install` can prune it.
  await container.fs.mkdir("node_modules", { recursive: true });
  await container.fs.writeFile("node_modules/.warren-relay.cjs", await response.text());
  await connectRelay(await container.spawn("node", ["node_modules/.warren-relay.cjs", String(AMQP_PORT)]), machine);
}

function inContainer(
  machine: LiveMachine,
  container: WebContainer,
  shared: ContainerFiles,
  tearDown: () => void,
): LiveMachine {
  return {
    onEvents: (listener) => machine.onEvents(listener),
    onNotes: (listener) => machine.onNotes(listener),
    inflict: (fault, node) => machine.inflict(fault, node),
    manage: (request) => machine.manage(request),
    cutConnection: (connection) => machine.cutConnection(connection),
    restartBroker: () => machine.restartBroker(),
    openBrokerSocket: (label, listener) => machine.openBrokerSocket(label, listener),
    openTerminal: (listener) => openContainerTerminal(container, listener),
    updateFiles: (updates) => void shared.update(updates).catch(console.error),
    onFiles: (listener) => shared.subscribe(listener),
    dispose() {
      shared.close();
      tearDown();
    },
  };
}
