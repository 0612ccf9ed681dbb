import type { Fault, Node } from "../broker";
import { inflictFault } from "../containers/rabbitmq/node-faults";
import type { NodeStatus, Placement } from "../events/broker-events";
import { CheckFailure } from "./failure";
import type { RunningProgram } from "./running-program";
import type { Scene } from "./scene";

/** Longer than a container takes to boot. */
const BOOT_MS = 10_000;

/** The broker's nodes, and what can happen to them. A node is named as `rabbit@node2` or `node2`. */
export class LabCluster {
  /** @internal */
  constructor(private readonly scene: Scene) {}

  nodes(): NodeStatus[] {
    return this.scene.machine.broker.nodes.map(({ status }) => status);
  }

  /** The node of a program's newest connection, if it has one. */
  nodeOf(program: RunningProgram): string | undefined {
    const connections = [...this.scene.machine.broker.connections.values()];
    return connections.findLast(({ peer }) => this.scene.programOfPid.get(peer.pid) === program)?.node.name;
  }

  /** Where a queue lives, if it exists. */
  placement(queue: string, vhost = "/"): Placement | undefined {
    return this.scene.machine.broker.vhosts.get(vhost)?.queues.get(queue)?.group.placement;
  }

  /** In good order: clients are told why. */
  stop(...nodes: string[]): Promise<void> {
    return this.inflict("stop", nodes);
  }

  kill(...nodes: string[]): Promise<void> {
    return this.inflict("kill", nodes);
  }

  /** Returns once they have booted. Without a majority they then go on waiting for one. */
  async start(...nodes: string[]): Promise<void> {
    await this.inflict("start", nodes);
    await this.scene.runUntil(() => !this.scene.machine.docker.isBooting, BOOT_MS);
  }

  /** From now on the lesson's own nodes take as long to boot as a learner's container, and not no time. */
  bootSlowly(): void {
    this.scene.machine.docker.rabbitNodes.builtInBootAtOnce = false;
  }

  /** Their sockets stay open, and they answer nobody. */
  pause(...nodes: string[]): Promise<void> {
    return this.inflict("pause", nodes);
  }

  resume(...nodes: string[]): Promise<void> {
    return this.inflict("resume", nodes);
  }

  /** Maintenance mode: they close their clients and hand over their quorum queues. */
  drain(...nodes: string[]): Promise<void> {
    return this.inflict("drain", nodes);
  }

  revive(...nodes: string[]): Promise<void> {
    return this.inflict("revive", nodes);
  }

  /** Cuts each off from every other node. Their clients stay connected. */
  isolate(...nodes: string[]): Promise<void> {
    return this.inflict("isolate", nodes);
  }

  /** Cuts these, as one side, off from the rest. */
  partition(...side: string[]): Promise<void> {
    return this.inflict("partition", side);
  }

  /** Mends what `isolate` and `partition` have cut. */
  heal(): Promise<void> {
    return this.inflict("heal", []);
  }

  private async inflict(fault: Fault, names: string[]): Promise<void> {
    const { scene } = this;
    if (names.length === 0 && fault !== "heal") throw new TypeError(`lab.cluster.${fault} needs the name of a node.`);
    const nodes = names.map((name) => this.node(name));
    for (const { peer } of nodes.flatMap(({ connections }) => connections)) {
      const program = scene.programOfPid.get(peer.pid);
      if (program) program.mayFail = true;
    }
    inflictFault(scene.machine.docker.rabbitNodes, fault, nodes);
    await scene.settle();
  }

  private node(name: string): Node {
    const { broker } = this.scene.machine;
    const node = broker.node(name) ?? broker.node(`rabbit@${name}`);
    if (node) return node;
    throw new CheckFailure({
      happened: `The cluster has no node ${name}, only ${broker.nodes.map((each) => each.name).join(", ")}.`,
      expected: "that node to have joined the cluster.",
      hint: "Look at: rabbitmqctl cluster_status",
    });
  }
}
