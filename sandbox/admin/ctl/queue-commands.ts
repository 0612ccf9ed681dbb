// rabbitmq-queues: the members and leaders of quorum queues.

import { addMember, matchesPattern, type Node, type Queue, rebalance, removeMember } from "../../broker";
import { wouldBeUnavailable } from "../cluster-views";
import {
  CommandError,
  type Commands,
  EXIT,
  failure,
  type Invocation,
  objectNotFound,
  type Row,
  type Table,
  TIMEOUT,
  UsageError,
  VHOST,
} from "./command";
import { fullName } from "./target";

const PATTERNS = "[--vhost-pattern <pattern>] [--queue-pattern <pattern>]";
const MEMBERSHIP = "[--membership <promotable|voter>]";
const REBALANCED = { all: ["quorum", "stream"], quorum: ["quorum"], stream: ["stream"] };

function quorumQueue({ broker, vhost, args: [name = ""] }: Invocation, ifClassic: string): Queue {
  const queue = broker.vhosts.get(vhost)?.queues.get(name);
  if (!queue) throw objectNotFound();
  if (queue.type !== "quorum")
    throw failure(EXIT.unavailable, queue.type === "classic" ? ifClassic : "not_quorum_queue");
  return queue;
}

function memberNamed({ broker, node }: Invocation, name = ""): Node {
  const member = broker.node(fullName(node, name));
  if (!member) throw new UsageError(`node ${name} is not a member of the cluster`, EXIT.usage, "Error");
  return member;
}

function matching({ broker, options }: Invocation, types: string[]): Queue[] {
  const fits = (option: string, name: string): boolean => matchesPattern(options.get(option) ?? ".*", name);
  return broker
    .queues()
    .filter(
      ({ type, vhost, name }) =>
        types.includes(type) && fits("vhost-pattern", vhost.name) && fits("queue-pattern", name),
    );
}

/** This and the next return RabbitMQ's word for what stood in the way. */
function grow(queue: Queue, from: Node, member: Node): string | undefined {
  if (!member.running || from.broker.network.contact(from, member) !== "open") return "node_not_running";
  if (!queue.group.serves(from)) return "timeout";
  addMember(queue, member);
  return undefined;
}

function shrink(queue: Queue, from: Node, member: Node): string | undefined {
  const { group } = queue;
  if (!group.members.includes(member)) return undefined;
  if (group.members.length === 1) return "last_node";
  if (!group.serves(from)) return "timeout";
  removeMember(queue, member);
  return undefined;
}

function resize({ node, options }: Invocation, queues: Queue[], member: Node, change: typeof grow): Table {
  const rows = queues.map((queue): Row => {
    const problem = change(queue, node, member);
    const result = problem ? `error: ${problem}` : "ok";
    return { vhost: queue.vhost.name, name: queue.name, size: queue.group.members.length, result };
  });
  const shown = options.has("errors-only") ? rows.filter(({ result }) => result !== "ok") : rows;
  return { columns: ["vhost", "name", "size", "result"], rows: shown, gathered: true };
}

function memberRow({ group }: Queue, member: Node, from: Node): Row {
  if (from.broker.network.contact(from, member) !== "open" || !group.takesPart(member)) {
    const isThere = member.alive && !member.paused && !from.broker.network.isCut(from, member);
    return { "Node Name": member.name, "Raft State": isThere ? "noproc" : `{nodedown,${member.name}}` };
  }
  const follows = group.contactWith(member) === "open" && group.takesPart(group.leader);
  // Each term begins with an entry of its own.
  const index = group.positionOf(member) + group.term;
  return {
    "Node Name": member.name,
    "Raft State": member === group.leader ? "leader" : follows ? "follower" : "pre_vote",
    Membership: "voter",
    "Last Log Index": index,
    "Last Written": index,
    "Last Applied": index,
    "Commit Index": index,
    "Snapshot Index": -1,
    Term: group.term,
    "Machine Version": member.release.quorumMachineVersion,
  };
}

const STATUS_COLUMNS =
  "Node Name,Raft State,Membership,Last Log Index,Last Written,Last Applied,Commit Index,Snapshot Index,Term,Machine Version";

export const QUEUE_COMMANDS: Commands = {
  quorum_status: {
    usage: `${VHOST} <queue>`,
    summary: "Shows each member of a quorum queue",
    arity: [1, 1],
    run(invocation) {
      const { node, args, say } = invocation;
      say(`Status of quorum queue ${args[0]} on node ${node.name} ...`);
      const queue = quorumQueue(invocation, "Cannot get quorum status of a classic queue");
      const rows = queue.group.members.map((member) => memberRow(queue, member, node));
      return { columns: STATUS_COLUMNS.split(","), rows, boxed: true };
    },
  },
  add_member: {
    usage: `${VHOST} <queue> <node> ${MEMBERSHIP} ${TIMEOUT}`,
    summary: "Gives a quorum queue a member on a node",
    arity: [2, 2],
    run(invocation) {
      const member = memberNamed(invocation, invocation.args[1]);
      invocation.say(`Adding a replica for queue ${invocation.args[0]} on node ${member.name}...`);
      const problem = grow(quorumQueue(invocation, "Cannot add members to a classic queue"), invocation.node, member);
      if (problem) throw failure(EXIT.unavailable, problem);
    },
  },
  delete_member: {
    usage: `${VHOST} <queue> <node>`,
    summary: "Removes a quorum queue's member from a node",
    arity: [2, 2],
    run(invocation) {
      const member = memberNamed(invocation, invocation.args[1]);
      invocation.say(`Removing a replica of queue ${invocation.args[0]} on node ${member.name}...`);
      const problem = shrink(
        quorumQueue(invocation, "Cannot delete members from a classic queue"),
        invocation.node,
        member,
      );
      if (problem) throw failure(EXIT.unavailable, problem);
    },
  },
  grow: {
    usage: `<node> <all | even> ${PATTERNS} ${MEMBERSHIP} [--errors-only]`,
    summary: "Gives a member on a node to every quorum queue, or to those that have an even number",
    arity: [2, 2],
    run(invocation) {
      const [name, strategy] = invocation.args;
      if (strategy !== "all" && strategy !== "even") throw new UsageError(`strategy '${strategy}' is not recognised.`);
      const member = memberNamed(invocation, name);
      invocation.say(`Growing ${strategy} quorum queues on ${member.name}...`);
      const queues = matching(invocation, ["quorum"]).filter(
        ({ group: { members } }) => !members.includes(member) && (strategy === "all" || members.length % 2 === 0),
      );
      return resize(invocation, queues, member, grow);
    },
  },
  shrink: {
    usage: "<node> [--errors-only]",
    summary: "Removes every quorum queue's member from a node",
    arity: [1, 1],
    run(invocation) {
      const member = memberNamed(invocation, invocation.args[0]);
      invocation.say(`Shrinking quorum queues on ${member.name}...`);
      const queues = matching(invocation, ["quorum"]).filter(({ group }) => group.members.includes(member));
      return resize(invocation, queues, member, shrink);
    },
  },
  rebalance: {
    usage: `<all | quorum | stream> ${PATTERNS}`,
    summary: "Spreads the leaders evenly over the nodes",
    arity: [0, 1],
    run(invocation) {
      const {
        broker,
        node,
        args: [type = "all"],
        say,
      } = invocation;
      if (!Object.hasOwn(REBALANCED, type)) {
        throw new UsageError(`type ${type} is not supported. Try one of ${Object.keys(REBALANCED).join(", ")}.`);
      }
      say(
        `Re-balancing leaders of ${{ all: "all replicated queues", stream: "streams" }[type] ?? `${type} queues`}...`,
      );
      const counts = REBALANCED[type as keyof typeof REBALANCED].flatMap((kind) => {
        const queues = matching(invocation, [kind]).filter(({ group }) => group.serves(node));
        const column = kind === "stream" ? "Number of streams" : "Number of quorum queues";
        return queues.length > 0 ? [{ column, byNode: rebalance(broker, queues) }] : [];
      });
      const rows = broker.nodes
        .filter((each) => counts.some(({ byNode }) => byNode.get(each)))
        .map((each) => ({
          "Node name": each.name,
          ...Object.fromEntries(counts.map(({ column, byNode }) => [column, byNode.get(each) ?? 0])),
        }));
      return { columns: ["Node name", ...counts.map(({ column }) => column)], rows, boxed: true };
    },
  },
  check_if_node_is_quorum_critical: {
    usage: "",
    summary: "Fails if a queue or the metadata store would lose its majority without this node",
    arity: [0, 0],
    run({ broker, node, say }) {
      say(`Checking if node ${node.name} is critical for quorum of any queues/streams ...`);
      if (broker.nodes.length === 1)
        return say(`Node ${node.name} seems to be the only one in a single node cluster, the check does not apply`);
      if (node.draining) return say(`Node ${node.name} seems to be in maintenance mode, the check does not apply`);
      const lines = wouldBeUnavailable(node).map(
        (name) => `${name} will become unavailable if node ${node.name} stops`,
      );
      if (lines.length > 0) throw new CommandError(EXIT.unavailable, lines.join("\n"));
      return say(`Node ${node.name} reported no queues/streams with minimum quorum`);
    },
  },
};
