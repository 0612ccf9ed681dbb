import { handleManagementRequest } from "../../../sandbox/admin/management";
import { Broker } from "../../../sandbox/broker";
import type { TopologySetup } from "../../../sandbox/lesson/components";
import { declarationsOf, publicationOf } from "../../../sandbox/lesson/figure-requests";
import { Random } from "../../../sandbox/time/random";
import { VirtualClock } from "../../../sandbox/time/virtual-clock";
import { childTags, type Report, type Tag } from "./tree";

const BUILT_IN_EXCHANGES = ["amq.direct", "amq.fanout", "amq.topic", "amq.headers", "amq.match"];

/** Reports the first part that a broker refuses, since later ones may only lack that one. */
function tryOnBroker(setup: TopologySetup, node: Tag, report: Report): void {
  const broker = new Broker({ clock: new VirtualClock(), random: new Random(1) });
  for (const { from, request } of [...declarationsOf(setup), ...setup.publishes.map(publicationOf)]) {
    const { status, body } = handleManagementRequest(broker, request, { asAdministrator: true });
    if (status < 400) continue;
    const { reason = `status ${status}` } = JSON.parse(body || "{}") as { reason?: unknown };
    const part = node.children.find((child) => child.type === "tag" && child.props === from);
    return report(
      part ?? node,
      `the broker refuses this: ${typeof reason === "string" ? reason : JSON.stringify(reason)}`,
    );
  }
}

export function topologyOf(node: Tag, report: Report): TopologySetup {
  let isSound = true;
  const refuse: Report = (at, message) => {
    isSound = false;
    report(at, message);
  };
  const exchanges = childTags(node, "Exchange").map(({ props }) => props);
  const queues = childTags(node, "Queue").map(({ props }) => props);
  const bindings = childTags(node, "Binding");
  const publishes = childTags(node, "Publish");
  const isExchange = (name: string): boolean =>
    BUILT_IN_EXCHANGES.includes(name) || exchanges.some((exchange) => exchange.name === name);

  for (const binding of bindings) {
    const { from, to } = binding.props;
    if (!isExchange(from)) refuse(binding, `this <Topology> has no <Exchange name="${from}">`);
    if (!isExchange(to) && !queues.some(({ name }) => name === to)) queues.push({ name: to, arguments: {} });
  }
  for (const publish of publishes) {
    const { exchange } = publish.props;
    if (exchange !== "" && !isExchange(exchange))
      refuse(publish, `this <Topology> has no <Exchange name="${exchange}">`);
  }
  if (exchanges.length + queues.length === 0) report(node, "<Topology> needs an <Exchange> or a <Queue>");
  const setup = {
    exchanges,
    queues,
    bindings: bindings.map(({ props }) => props),
    publishes: publishes.map(({ props }) => props),
  };
  if (isSound) tryOnBroker(setup, node, report);
  return setup;
}
