import type { LogEvent } from "../../sandbox/events/log-event";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import type { Project } from "../work/project";
import { TOPOLOGY_FILE } from "../workbench/programs";
import { removeDropped, type Definitions } from "./remove-dropped";

const DEFINITIONS = "/api/definitions";

function changesTopology({ type }: LogEvent): boolean {
  return /^(vhost|exchange|binding|policy)\.|^queue\.(declared|deleted)$/.test(type);
}

/** RabbitMQ's definitions without the users, whose password hashes have no place in a link. Null if there is nothing. */
function topologyOf(definitions: string): string | null {
  const all = JSON.parse(definitions) as Definitions;
  // Sorted, so that two tabs with the same topology write the same text.
  const part = (name: string): NonNullable<Definitions[string]> =>
    (all[name] ?? []).toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  const made = {
    policies: part("policies"),
    exchanges: part("exchanges"),
    queues: part("queues"),
    bindings: part("bindings"),
  };
  const vhosts = part("vhosts");
  if (vhosts.length <= 1 && Object.values(made).every((list) => list.length === 0)) return null;
  return JSON.stringify({ vhosts, permissions: part("permissions").filter(({ user }) => user === "guest"), ...made });
}

/** Sets the broker up as the project says, and then saves each change to it, until the returned function is called. */
export function keepTopology(feed: BrokerFeed, project: Project, onProblem: (text: string) => void): () => void {
  let known: unknown = null;
  let stopped = false;
  let saveIsDue = false;
  // Loads and saves take turns, so that a half-loaded broker is never saved.
  let turn = Promise.resolve();

  async function load(): Promise<void> {
    const body = project.read(TOPOLOGY_FILE) ?? null;
    if (stopped || body === known) return;
    // An import of definitions only adds, and this tab would save again what another has deleted.
    const before = known;
    known = body;
    await removeDropped(feed, before, body);
    if (typeof body !== "string") return;
    const { status } = await feed.manage({ method: "POST", path: DEFINITIONS, body });
    if (status < 300) return;
    project.keepVersion("Before a topology failed to load");
    onProblem("The broker refused some of this playground's exchanges, queues or bindings.");
  }

  async function save(): Promise<void> {
    saveIsDue = false;
    const { status, body } = await feed.manage({ method: "GET", path: DEFINITIONS });
    if (stopped || status !== 200) return;
    if ((project.read(TOPOLOGY_FILE) ?? null) !== known) return load().then(save);
    const topology = topologyOf(body);
    if (topology === null && known !== null) project.keepVersion("Before the broker was emptied");
    known = topology;
    project.update({ [TOPOLOGY_FILE]: topology }, "broker");
  }

  turn = turn.then(load);
  const stops = [
    project.subscribe((updates) => void (TOPOLOGY_FILE in updates && (turn = turn.then(load)))),
    feed.onEvents((events) => {
      if (saveIsDue || !events.some(changesTopology)) return;
      saveIsDue = true;
      turn = turn.then(save);
    }),
  ];
  return () => {
    stopped = true;
    for (const stop of stops) stop();
  };
}
