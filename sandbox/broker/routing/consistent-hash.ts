import { type FieldTable, integerOf, textOf } from "../../amqp/field-table";
import { encodeString } from "../../amqp/strings";
import { printBinary } from "../erlang-terms";
import { preconditionFailed } from "../errors";
import type { Message } from "../message";
import { ATOM_HASHES, bucketOf, hashBytes } from "./erlang-hash";
import type { Binding } from "./exchange";

const PROPERTIES = new Map([
  ["correlation_id", "correlationId"],
  ["message_id", "messageId"],
  ["timestamp", "timestamp"],
] as const);

const hashText = (text: string | undefined): number =>
  text === undefined ? ATOM_HASHES.undefined : hashBytes(encodeString(text));

export function checkWeight(key: string): void {
  if (!/^[+-]?\d+$/.test(key)) throw preconditionFailed(`The binding key must be an integer: ${printBinary(key)}`);
  if (Number(key) < 1) throw preconditionFailed("The binding key must be greater than 0");
}

/** Each destination has as many buckets as its binding key says, and a message goes to the bucket that its hash picks. */
export class ConsistentHashRouter {
  /** In the order of their buckets. A second binding to one destination adds none. */
  private readonly ring = new Map<Binding["destination"], Binding>();
  private buckets = 0;
  private readonly header: string | undefined;
  private readonly property: "correlationId" | "messageId" | "timestamp" | undefined;

  constructor(args: FieldTable) {
    const property = textOf(args.get("hash-property"));
    this.header = textOf(args.get("hash-header"));
    this.property = PROPERTIES.get(property as "timestamp");
    if (property === undefined) return;
    if (this.header !== undefined) throw preconditionFailed("hash-header and hash-property are mutually exclusive");
    if (!this.property) throw preconditionFailed(`Unsupported property: ${property}`);
  }

  add(binding: Binding): void {
    if (this.ring.has(binding.destination)) return;
    this.ring.set(binding.destination, binding);
    this.buckets += Number(binding.key);
  }

  remove({ destination }: Binding): void {
    this.buckets -= Number(this.ring.get(destination)?.key ?? 0);
    this.ring.delete(destination);
  }

  match(message: Message): Binding[] {
    let bucket = bucketOf(this.hashOf(message), this.buckets);
    for (const binding of this.ring.values()) if ((bucket -= Number(binding.key)) < 0) return [binding];
    return [];
  }

  private hashOf({ routingKey, properties }: Message): number {
    if (this.property) return hashText(properties.decode()[this.property]?.toString());
    if (this.header === undefined) return hashText(routingKey);
    const field = properties.decode().headers?.get(this.header);
    if (field?.type === "t") return ATOM_HASHES[field.value ? "true" : "false"];
    return integerOf(field) ?? hashText(typeof field?.value === "number" ? String(field.value) : textOf(field));
  }
}
