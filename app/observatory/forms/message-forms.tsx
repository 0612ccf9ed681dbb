import { useState, type ReactNode } from "react";
import type { JsonTable } from "../../../sandbox/events/values";
import { exchangeName, formatJson, shorten } from "../format";
import { formatNumber, plural } from "../../../sandbox/text/quantities";
import { apiPath, ask, exchangePart } from "../management";
import { isBuiltIn } from "../../../sandbox/world/world";
import { Facts, Hint, Key, Section } from "../parts";
import { ChoiceField, FormDialog, LinesField, Row, TextField, TickField, type Fields } from "./form-dialog";
import type { FormProps } from "./form-props";
import styles from "./forms.module.css";
import { parseTable } from "./parse-table";

const TEXT_PROPERTIES = [
  "content_type",
  "content_encoding",
  "correlation_id",
  "reply_to",
  "expiration",
  "message_id",
  "type",
  "user_id",
  "app_id",
];
const NUMBER_PROPERTIES = ["priority", "timestamp", "delivery_mode"];
const MAX_GET = 100;
const SHOWN_PAYLOAD = 5_000;

function propertiesOf(field: Fields): JsonTable {
  const headers = parseTable("Headers", field("headers"));
  const typed = Object.entries(parseTable("Properties", field("properties"))).map(([name, value]) => {
    if (TEXT_PROPERTIES.includes(name)) return [name, formatJson(value)] as const;
    if (NUMBER_PROPERTIES.includes(name)) {
      if (/^\d+$/.test(formatJson(value))) return [name, value] as const;
      throw new Error(`Properties: ${name} must be a whole number, and ${formatJson(value)} is not.`);
    }
    throw new Error(`Properties: ${name} is not one of ${[...TEXT_PROPERTIES, ...NUMBER_PROPERTIES].join(", ")}.`);
  });
  return {
    delivery_mode: field("persistent") ? 2 : 1,
    ...(Object.keys(headers).length > 0 && { headers }),
    ...Object.fromEntries(typed),
  };
}

interface PublishProps extends FormProps {
  exchange?: string;
  routingKey?: string;
  /** What was published last, so that it need not be typed again. */
  draft: Fields | undefined;
  onDraft: (draft: Fields) => void;
}

export function PublishForm({
  feed,
  frame,
  onDone,
  onClose,
  exchange,
  routingKey,
  draft,
  onDraft,
}: PublishProps): ReactNode {
  const vhost = frame.world.vhosts.get(frame.vhost);
  const exchanges = [...(vhost?.exchanges ?? [])]
    .filter(([, { declared }]) => !declared.internal)
    .map(([name]) => name)
    .toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
  const chosen = exchange ?? draft?.("exchange") ?? exchanges[0];
  const suggestedKey =
    chosen === draft?.("exchange") ? draft?.("key") : chosen === "" ? vhost?.queues.keys().next().value : "";

  async function publish(field: Fields): Promise<void> {
    const path = apiPath("exchanges", frame.vhost, exchangePart(field("exchange")), "publish");
    const message = {
      routing_key: field("key"),
      properties: propertiesOf(field),
      payload: field("payload"),
      payload_encoding: "string",
    };
    const { routed } = await ask<{ routed: boolean }>(feed, "POST", path, message);
    onDraft(field);
    onDone(routed ? "Message published." : "Message published, but not routed.");
  }

  return (
    <FormDialog title="Publish a message" submitLabel="Publish message" onSubmit={publish} onClose={onClose}>
      <Row>
        <ChoiceField
          label="Exchange"
          name="exchange"
          defaultValue={chosen}
          options={exchanges.map((name) => [name, exchangeName(name)])}
        />
        <TextField label="Routing key" name="key" defaultValue={routingKey ?? suggestedKey} />
      </Row>
      <LinesField label="Payload" name="payload" rows={3} defaultValue={draft?.("payload") ?? "Hello!"} />
      <Row>
        <LinesField label="Headers" name="headers" placeholder="format = pdf" defaultValue={draft?.("headers")} />
        <LinesField
          label="Properties"
          name="properties"
          placeholder="expiration = 5000"
          defaultValue={draft?.("properties")}
        />
      </Row>
      <TickField label="Persistent" name="persistent" defaultChecked={Boolean(draft?.("persistent"))} />
    </FormDialog>
  );
}

interface Fetched {
  exchange: string;
  routing_key: string;
  redelivered: boolean;
  message_count: number;
  properties: JsonTable;
  payload: string;
  payload_bytes: number;
  payload_encoding: string;
}

export function GetForm({ feed, frame, onClose, queue }: FormProps & { queue: string }): ReactNode {
  const [messages, setMessages] = useState<Fetched[]>();
  async function get(field: Fields): Promise<void> {
    const request = { ackmode: field("ackmode"), count: Number(field("count")), encoding: "auto", truncate: 50_000 };
    setMessages(await ask<Fetched[]>(feed, "POST", apiPath("queues", frame.vhost, queue, "get"), request));
  }
  return (
    <FormDialog
      title={`Get messages from ${shorten(queue, 40)}`}
      submitLabel="Get message(s)"
      onSubmit={get}
      onClose={onClose}
    >
      <Row>
        <ChoiceField
          label="Ack mode"
          name="ackmode"
          options={[
            ["ack_requeue_true", "Nack, requeue true"],
            ["ack_requeue_false", "Automatic ack"],
            ["reject_requeue_true", "Reject, requeue true"],
            ["reject_requeue_false", "Reject, requeue false"],
          ]}
        />
        <TextField label="Messages" name="count" type="number" min={1} max={MAX_GET} defaultValue={1} required />
      </Row>
      <Hint>This is a real delivery: a message that is put back is marked as redelivered.</Hint>
      <div aria-live="polite" className={styles.form}>
        {messages?.length === 0 && <p>The queue is empty.</p>}
        {messages?.map((message, index) => (
          <Section key={index} title={`Message ${index + 1} · ${formatNumber(message.message_count)} remaining`}>
            <Facts
              facts={[
                ["Payload", <Key key="payload" text={shorten(message.payload, SHOWN_PAYLOAD)} />],
                ["Size", `${plural(message.payload_bytes, "byte")}, shown as ${message.payload_encoding}`],
                ["Exchange", exchangeName(message.exchange)],
                ["Routing key", <Key key="key" text={message.routing_key} />],
                ["Redelivered", message.redelivered ? "yes" : "no"],
                ...Object.entries(message.properties).map(([name, value]): [string, ReactNode] => [
                  name,
                  <Key key={name} text={formatJson(value)} />,
                ]),
              ]}
            />
          </Section>
        ))}
      </div>
    </FormDialog>
  );
}
