import type { ReleaseName } from "../events/broker-events";

export const MAX_NODES = 9;
export const RELEASE_NAMES = ["4.2", "4.3"] as const satisfies ReleaseName[];

/** The RabbitMQ that a machine starts with. `running` is one node of the default release. */
export type BrokerSetup = "running" | "stopped" | { nodes: number; rabbitmq?: ReleaseName };

/** A lesson's setup, under the release that its course names. */
export function withRelease(setup: BrokerSetup, rabbitmq: ReleaseName | undefined): BrokerSetup {
  if (rabbitmq === undefined || setup === "stopped") return setup;
  return { nodes: setup === "running" ? 1 : setup.nodes, rabbitmq };
}
