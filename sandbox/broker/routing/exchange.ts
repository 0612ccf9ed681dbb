import { type FieldTable, textOf } from "../../amqp/field-table";
import type { ExchangeType } from "../../events/broker-events";
import type { Policy } from "../policy";
import type { Queue } from "../queues/queue";
import type { Vhost } from "../vhost";
import { type Router, ROUTERS } from "./routers";

export interface Binding {
  readonly id: number;
  /** Equal for bindings with the same destination, key and arguments. */
  readonly identity: string;
  readonly source: Exchange;
  readonly destination: Queue | Exchange;
  readonly key: string;
  readonly arguments: FieldTable;
}

export interface ExchangeSpec {
  name: string;
  type: string;
  durable?: boolean;
  autoDelete?: boolean;
  internal?: boolean;
  arguments?: FieldTable;
}

export class Exchange {
  readonly kind = "exchange";
  readonly name: string;
  readonly durable: boolean;
  readonly autoDelete: boolean;
  readonly internal: boolean;
  readonly arguments: FieldTable;
  /** Those that lead out of it, by identity. */
  readonly bindings = new Map<string, Binding>();
  readonly inbound = new Set<Binding>();
  readonly router: Router;
  readonly stats = { publishIn: 0, publishOut: 0 };
  policy: Policy | undefined;
  /** The last message that was routed here, which stops it from going round a cycle. */
  lastRouted = 0;

  constructor(
    readonly vhost: Vhost,
    readonly type: ExchangeType,
    spec: ExchangeSpec,
  ) {
    this.name = spec.name;
    this.durable = spec.durable ?? false;
    this.autoDelete = spec.autoDelete ?? false;
    this.internal = spec.internal ?? false;
    this.arguments = spec.arguments ?? new Map();
    this.router = new ROUTERS[type](this.arguments);
  }

  get alternate(): Exchange | undefined {
    const name = textOf(this.arguments.get("alternate-exchange")) ?? this.policy?.definition["alternate-exchange"];
    return typeof name === "string" ? this.vhost.exchanges.get(name) : undefined;
  }
}
