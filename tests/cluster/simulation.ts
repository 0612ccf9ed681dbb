// A cluster under random faults, with clients that do what a careful program does. One seed gives one history.

import { applyFault, Broker, type Fault, numberedNodes } from "../../sandbox/broker";
import { tableFromJson } from "../../sandbox/broker/json-table";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { LocalClient } from "../broker/rig";
import { handshake, methodFrame, publishFrames, type Received } from "../broker/wire-client";

const FAULTS: Fault[] = ["kill", "kill", "stop", "pause", "drain", "isolate", "partition"];
const REMEDIES: Fault[] = ["start", "start", "start", "resume", "revive", "heal"];
/** From less than a confirm's round trip to more than the net tick time. */
const STEPS_MS = [0, 1, 1, 5, 100, 100, 300, 1000, 8000, 70_000];
const STEPS = 120;
const CONFIRM_TIMEOUT_MS = 20_000;

interface History {
  sent: Set<string>;
  confirmed: Set<string>;
  received: string[];
  problems: string[];
}

abstract class Client {
  protected socket: LocalClient | undefined;

  constructor(
    protected readonly broker: Broker,
    protected readonly random: Random,
    protected readonly history: History,
  ) {}

  protected abstract begin(socket: LocalClient): void;
  protected abstract hear(method: Received): void;
  protected abstract work(socket: LocalClient, busy: boolean): void;

  step(busy: boolean) {
    for (const method of this.socket?.inbox.take() ?? []) {
      if (/\w*Error\b/.test(method.replyText ?? "")) this.history.problems.push(`crash: ${method.replyText}`);
      if (method.name.endsWith(".close") || method.name === "basic.cancel") this.hangUp();
      else if (this.socket) this.hear(method);
    }
    if (this.socket?.state === "open") return this.work(this.socket, busy);
    this.socket = new LocalClient(this.random.pick(this.broker.nodes));
    this.send(...handshake(), methodFrame(1, "channel.open"));
    this.begin(this.socket);
  }

  hangUp() {
    this.socket?.socket.closed();
    this.socket = undefined;
  }

  protected send(...frames: Uint8Array[]) {
    this.socket!.socket.receive(Buffer.concat(frames));
  }
}

/** Sends again whatever is nacked, and all that is unconfirmed when it gives up on a connection. */
class Publisher extends Client {
  private readonly unconfirmed = new Map<number, { body: string; atMs: number }>();
  private readonly backlog: string[] = [];
  private lastTag = 0;

  protected begin() {
    this.backlog.unshift(...Array.from(this.unconfirmed.values(), ({ body }) => body));
    this.unconfirmed.clear();
    this.lastTag = 0;
    this.send(methodFrame(1, "confirm.select"));
  }

  protected hear({ name, deliveryTag, multiple }: Received) {
    if (name !== "basic.ack" && name !== "basic.nack") return;
    if (!this.unconfirmed.has(deliveryTag)) this.history.problems.push(`tag ${deliveryTag} was answered twice`);
    for (const [tag, { body }] of this.unconfirmed) {
      if (tag !== deliveryTag && !(multiple && tag < deliveryTag)) continue;
      this.unconfirmed.delete(tag);
      if (name === "basic.ack") this.history.confirmed.add(body);
      else this.backlog.push(body);
    }
  }

  protected work(_: LocalClient, busy: boolean) {
    const nowMs = this.broker.clock.now();
    const [oldest] = this.unconfirmed.values();
    if (oldest && nowMs - oldest.atMs > CONFIRM_TIMEOUT_MS && this.random.fraction() < 0.5) return this.hangUp();
    if (busy && this.random.fraction() < 0.5) {
      this.backlog.push(`m${this.history.sent.size}`);
      this.history.sent.add(this.backlog.at(-1)!);
    }
    for (const body of this.backlog.splice(0, 10)) {
      this.unconfirmed.set(++this.lastTag, { body, atMs: nowMs });
      // Some go to a classic queue and a stream too, so that confirms come out of order.
      const exchange = this.random.fraction() < 0.2 ? "amq.fanout" : "";
      this.send(publishFrames(1, { exchange, routingKey: "orders" }, body, { deliveryMode: 2 }));
    }
  }
}

class Consumer extends Client {
  queue = "orders";
  private held: Received[] = [];

  protected begin() {
    this.held = [];
    this.send(
      methodFrame(1, "basic.qos", { prefetchCount: 3 }),
      methodFrame(1, "basic.consume", { queue: this.queue }),
    );
  }

  protected hear(method: Received) {
    if (method.name !== "basic.deliver") return;
    if (!this.history.sent.has(method.body!)) this.history.problems.push(`${method.body} was never sent`);
    this.held.push(method);
  }

  /** A message counts as received only with its ack, so one that is lost while held is missed. */
  protected work(_: LocalClient, busy: boolean) {
    for (const { deliveryTag, body } of this.held.splice(0, busy ? this.random.integer(0, 3) >> 1 : Infinity)) {
      if (busy && this.random.fraction() < 0.1) {
        this.send(methodFrame(1, "basic.nack", { deliveryTag, requeue: true }));
        continue;
      }
      if (this.queue === "orders") this.history.received.push(body!);
      this.send(methodFrame(1, "basic.ack", { deliveryTag }));
    }
  }
}

function newCluster(seed: number, clock: VirtualClock) {
  const nodes = numberedNodes(seed % 2 === 0 ? 3 : 5);
  const broker = new Broker({ clock, random: new Random(seed), nodes, release: seed % 4 < 2 ? "4.2" : "4.3" });
  const vhost = broker.vhost("/");
  const queues = {
    // The delivery limit would drop confirmed messages on purpose.
    orders: { "x-queue-type": "quorum", "x-quorum-initial-group-size": seed % 3 === 0 ? 3 : 5, "x-delivery-limit": -1 },
    mail: { "x-queue-type": "classic" },
    log: { "x-queue-type": "stream" },
  };
  for (const [name, args] of Object.entries(queues)) {
    vhost.declareQueue({ name, durable: true, arguments: tableFromJson(args) });
    vhost.bind({ exchange: "amq.fanout", to: { kind: "queue", name }, key: "" });
  }
  return broker;
}

function judge(broker: Broker, { sent, confirmed, received, problems }: History) {
  const got = new Set(received);
  const vhost = broker.vhost("/");
  for (const body of confirmed) if (!got.has(body)) problems.push(`${body} was confirmed and lost`);
  if (confirmed.size < sent.size) problems.push(`${sent.size - confirmed.size} were never confirmed`);
  for (const { name, ready, unacked } of [vhost.queue("orders"), vhost.queue("mail")]) {
    if (ready + unacked !== 0) problems.push(`${name} has ${ready} ready and ${unacked} unacked`);
  }
  broker.reset();
  if (broker.memory.usedBytes !== 0) problems.push(`${broker.memory.usedBytes} bytes are still held`);
  return { problems, confirmed: confirmed.size, duplicates: received.length - got.size };
}

/** Even seeds have three nodes, and odd ones five. */
export function simulate(seed: number) {
  const [clock, random] = [new VirtualClock(), new Random(seed)];
  const broker = newCluster(seed, clock);
  const history: History = { sent: new Set(), confirmed: new Set(), received: [], problems: [] };
  const clients = [Publisher, Publisher, Consumer, Consumer, Consumer].map((Kind) => new Kind(broker, random, history));
  (clients.at(-1) as Consumer).queue = "mail";

  for (let step = 0; step < STEPS; step++) {
    for (const client of clients) client.step(true);
    clock.advance(random.pick(STEPS_MS));
    const chance = random.fraction();
    if (chance > 0.5) continue;
    const fault = random.pick(chance < 0.15 ? FAULTS : REMEDIES);
    const count = fault === "partition" || fault === "start" ? 2 : 1;
    applyFault(
      broker,
      fault,
      Array.from({ length: count }, () => random.pick(broker.nodes)),
    );
  }

  for (const remedy of new Set(REMEDIES)) applyFault(broker, remedy, broker.nodes);
  const pending = () =>
    history.confirmed.size < history.sent.size ||
    broker.queues().some(({ type, ready, unacked }) => type !== "stream" && ready + unacked > 0);
  for (let round = 0; round < 1000 && (round < 3 || pending()); round++) {
    for (const client of clients) client.step(false);
    clock.advance(1000);
  }
  return judge(broker, history);
}
