import type { ReactNode } from "react";
import type { Destination } from "../../../sandbox/events/broker-events";
import type { JsonTable } from "../../../sandbox/events/values";
import { exchangeName } from "../format";
import { apiPath, askForChange, bindingsPath } from "../management";
import { isBuiltIn } from "../../../sandbox/world/world";
import { Hint } from "../parts";
import type { Frame } from "../player";
import { ChoiceField, FormDialog, LinesField, Row, TextField, TickField, type Fields } from "./form-dialog";
import type { FormProps } from "./form-props";
import { parseTable } from "./parse-table";

const asOptions = (names: string[]): [string, string][] => names.map((name) => [name, name]);
/** No exchange can be called this, since a name is one line. */
const NONE = "\tnone";

/** One's own exchanges first. The default exchange takes no bindings. */
function namedExchanges({ world, vhost }: Frame): string[] {
  const names = [...(world.vhosts.get(vhost)?.exchanges.keys() ?? [])].filter((name) => name !== "");
  return names.toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
}

function flagsOf(field: Fields, args: JsonTable): JsonTable {
  return {
    durable: field("durable") !== "",
    auto_delete: field("auto_delete") !== "",
    arguments: { ...args, ...parseTable("Arguments", field("arguments")) },
  };
}

function Flags({ children }: { children?: ReactNode }): ReactNode {
  return (
    <Row>
      <TickField label="Durable" name="durable" defaultChecked />
      <TickField label="Auto delete" name="auto_delete" />
      {children}
    </Row>
  );
}

export function ExchangeForm({ feed, frame, onDone, onClose }: FormProps): ReactNode {
  async function add(field: Fields): Promise<void> {
    const exchange = { type: field("type"), internal: field("internal") !== "", ...flagsOf(field, {}) };
    const path = apiPath("exchanges", frame.vhost, field("name").trim());
    await askForChange(feed, ["PUT", path, exchange], "That exchange is there already, so nothing changed.");
    onDone(`Added the exchange ${field("name")}.`);
  }
  return (
    <FormDialog title="Add an exchange" submitLabel="Add exchange" onSubmit={add} onClose={onClose}>
      <Row>
        <TextField label="Name" name="name" required pattern=".*\S.*" />
        <ChoiceField label="Type" name="type" options={asOptions(["direct", "fanout", "topic", "headers"])} />
      </Row>
      <Flags>
        <TickField label="Internal" name="internal" />
      </Flags>
      <LinesField label="Arguments" name="arguments" placeholder="alternate-exchange = unrouted" />
    </FormDialog>
  );
}

export function QueueForm({ feed, frame, onDone, onClose }: FormProps): ReactNode {
  async function add(field: Fields): Promise<void> {
    const args: JsonTable = { "x-queue-type": field("type") };
    for (const name of ["x-message-ttl", "x-max-length"]) if (field(name) !== "") args[name] = Number(field(name));
    if (field("dead_letters") !== NONE) args["x-dead-letter-exchange"] = field("dead_letters");
    const path = apiPath("queues", frame.vhost, field("name").trim());
    await askForChange(feed, ["PUT", path, flagsOf(field, args)], "That queue is there already, so nothing changed.");
    onDone(`Added the queue ${field("name")}.`);
  }
  return (
    <FormDialog title="Add a queue" submitLabel="Add queue" onSubmit={add} onClose={onClose}>
      <Row>
        <TextField label="Name" name="name" required pattern=".*\S.*" />
        <ChoiceField label="Type" name="type" options={asOptions(["classic", "quorum", "stream"])} />
      </Row>
      <Flags />
      <Row>
        <TextField label="Message TTL (ms)" name="x-message-ttl" type="number" min={0} />
        <TextField label="Max length" name="x-max-length" type="number" min={0} />
      </Row>
      <ChoiceField
        label="Dead letter exchange"
        name="dead_letters"
        options={[[NONE, "None"], ...asOptions(namedExchanges(frame)), ["", exchangeName("")]]}
      />
      <LinesField label="Arguments" name="arguments" placeholder="x-max-priority = 5" />
    </FormDialog>
  );
}

export function BindingForm({
  feed,
  frame,
  onDone,
  onClose,
  exchange,
  queue,
}: FormProps & { exchange?: string; queue?: string }): ReactNode {
  const exchanges = namedExchanges(frame);
  const queues = [...(frame.world.vhosts.get(frame.vhost)?.queues.keys() ?? [])];
  const optionFor = (kind: Destination["kind"], name: string): [string, string] => [
    JSON.stringify({ kind, name }),
    `${kind} ${name}`,
  ];

  async function add(field: Fields): Promise<void> {
    const to = JSON.parse(field("to")) as Destination;
    const binding = { routing_key: field("key"), arguments: parseTable("Arguments", field("arguments")) };
    const path = bindingsPath({ vhost: frame.vhost, exchange: field("from"), to });
    await askForChange(feed, ["POST", path, binding], "That binding is there already, so nothing changed.", path);
    onDone(`Bound ${to.name} to ${field("from")}.`);
  }
  return (
    <FormDialog title="Add a binding" submitLabel="Bind" onSubmit={add} onClose={onClose}>
      <Row>
        <ChoiceField label="From exchange" name="from" defaultValue={exchange} options={asOptions(exchanges)} />
        <ChoiceField
          label="Destination"
          name="to"
          defaultValue={queue === undefined ? undefined : optionFor("queue", queue)[0]}
          options={[
            ...queues.map((name) => optionFor("queue", name)),
            ...exchanges.map((name) => optionFor("exchange", name)),
          ]}
        />
      </Row>
      <TextField label="Routing key" name="key" placeholder="order.*" />
      <LinesField label="Arguments" name="arguments" placeholder={"x-match = any\nformat = pdf"} />
      <Hint>A fanout exchange ignores both. A headers exchange reads the arguments, and the other types the key.</Hint>
    </FormDialog>
  );
}
