import { Unlink } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { JsonTable } from "../../../sandbox/events/values";
import { whyEmpty } from "../../../sandbox/world/causes/empty";
import { whyBacklog } from "../../../sandbox/world/causes/waiting";
import { Button } from "../../ui/button";
import { ExchangeActions, QueueActions, QueueEdits } from "../actions";
import { BindingMatch } from "../binding-match";
import { useScope } from "../context";
import { Charts } from "../dashboard/charts";
import { formatJson } from "../format";
import { formatNumber } from "../../../sandbox/text/quantities";
import { unbind } from "../management";
import { programOn } from "../../../sandbox/world/programs";
import { exchangeFeatures, queueFeatures, type Feature } from "../model/features";
import { bindingsIn, findExchange } from "../../../sandbox/world/world";
import type { Binding, Exchange, Queue } from "../../../sandbox/world/world";
import { Buttons, Facts, Hint, Key, Link, Section, SourceLink } from "../parts";
import styles from "./inspector.module.css";
import { MessageList } from "./message-list";
import { Why } from "./why";

const MAX_LISTED = 50;

const ROUTING = {
  direct: "It copies a message to each queue whose binding key equals the routing key.",
  fanout: "It copies every message to every bound queue, whatever the routing key.",
  topic: "It matches the routing key against patterns, in which * is one word and # is any number of words.",
  headers: "It routes by a message's headers, and ignores the routing key.",
  "x-consistent-hash":
    "It gives each message to one queue, chosen by a hash of its key, so one key always takes one way. A binding key is that queue's weight.",
};

export const tableFacts = (table: JsonTable): [string, ReactNode][] =>
  Object.entries(table).map(([name, value]) => [name, <Key key={name} text={formatJson(value)} />]);

function Settings({ of, features }: { of: Queue | Exchange; features: Feature[] }): ReactNode {
  const { declared, policy } = of;
  return (
    <Section title="Settings">
      <Facts
        facts={[
          ...features.map(({ short, meaning }): [string, ReactNode] => [short, meaning]),
          ...tableFacts(declared.arguments),
          ["Policy", policy && <Key text={policy.policy} />],
          ["Declared in", declared.source && <SourceLink source={declared.source} />],
        ]}
      />
    </Section>
  );
}

function BindingList({ bindings, end }: { bindings: Binding[]; end: "from" | "to" }): ReactNode {
  return (
    <ul className={styles.list}>
      {bindings.slice(0, MAX_LISTED).map(({ binding, exchange, to, key }) => (
        <li key={binding}>
          <Link to={{ kind: "bindings", ids: [binding] }}>
            <Key text={key} />
          </Link>
          {end}
          <Link to={end === "to" ? to : { kind: "exchange", name: exchange }} />
        </li>
      ))}
      {bindings.length > MAX_LISTED && <li>And {formatNumber(bindings.length - MAX_LISTED)} more.</li>}
    </ul>
  );
}

export function QueueView({ queue }: { queue: Queue }): ReactNode {
  const { world } = useScope().frame;
  const { queue: name } = queue.declared;
  const bindings = [...queue.bindings];
  const consumers = Array.from(queue.consumers, ({ added }) => added);
  const counts = { Ready: queue.ready, Unacked: queue.unacked, Total: queue.ready + queue.unacked };
  return (
    <>
      <dl className={styles.counts}>
        {Object.entries(counts).map(([title, count]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{formatNumber(count)}</dd>
          </div>
        ))}
      </dl>
      {queue.ready > 0 && <Why question="Why is this waiting?" cause={whyBacklog(world, queue)} />}
      {queue.received === 0 && <Why question="Why does this get nothing?" cause={whyEmpty(world, queue)} />}
      <Buttons>
        <QueueActions name={name} />
        <QueueEdits name={name} />
      </Buttons>
      <MessageList title="Ready" count={queue.ready} messages={queue.front.map((copy) => copy.message)} />
      <MessageList title="Unacked" count={queue.unacked} messages={[...queue.held.keys()]} />
      <Settings of={queue} features={queueFeatures(queue)} />
      <Section title="Bindings">
        {bindings.length > 0 && <BindingList bindings={bindings} end="from" />}
        <Hint>The default exchange reaches every queue by its name.</Hint>
      </Section>
      <Section title="Consumers">
        {consumers.length === 0 && <Hint>None, so its messages wait.</Hint>}
        {consumers.slice(0, MAX_LISTED).map(({ consumer, connection, autoAck, prefetch }) => {
          const program = programOn(world, connection);
          return (
            <p key={consumer}>
              {program && <Link to={{ kind: "program", name: program.key }}>{program.label}</Link>}{" "}
              {autoAck
                ? "with auto-ack"
                : `with manual ack and ${prefetch > 0 ? `prefetch ${prefetch}` : "no prefetch limit"}`}
            </p>
          );
        })}
      </Section>
      <Charts queue={name} />
    </>
  );
}

export function ExchangeView({ exchange }: { exchange: Exchange }): ReactNode {
  const { world, vhost } = useScope().frame;
  const { exchange: name, exchangeType } = exchange.declared;
  const bindings = bindingsIn(world, vhost).filter((binding) => binding.exchange === name);
  return (
    <>
      <p>{name === "" ? "It sends a message to the queue whose name is the routing key." : ROUTING[exchangeType]}</p>
      <Buttons>
        <ExchangeActions name={name} />
      </Buttons>
      {name !== "" && (
        <Section title="Bindings">
          {bindings.length > 0 ? (
            <BindingList bindings={bindings} end="to" />
          ) : (
            <Hint>None. An exchange stores nothing, so what it cannot route is lost.</Hint>
          )}
        </Section>
      )}
      <Settings of={exchange} features={exchangeFeatures(exchange)} />
    </>
  );
}

export function BindingsView({ bindings }: { bindings: [Binding, ...Binding[]] }): ReactNode {
  const { frame, controls } = useScope();
  const [routingKey, setRoutingKey] = useState("");
  const exchangeType = findExchange(frame.world, bindings[0])?.declared.exchangeType ?? "direct";
  const usesKeys = exchangeType === "topic" || exchangeType === "direct";
  return (
    <>
      <p>
        From <Link to={{ kind: "exchange", name: bindings[0].exchange }} /> to the {bindings[0].to.kind}{" "}
        <Link to={bindings[0].to} />. {!usesKeys && ROUTING[exchangeType]}
      </p>
      {usesKeys && (
        <label className={styles.field}>
          Try a routing key
          <input
            value={routingKey}
            maxLength={255}
            spellCheck={false}
            onChange={(event) => setRoutingKey(event.target.value)}
          />
        </label>
      )}
      {bindings.slice(0, MAX_LISTED).map((binding) => (
        <Section key={binding.binding} title="Binding">
          <Facts
            facts={[
              ["Routing key", <Key key="key" text={binding.key} />],
              ...tableFacts(binding.arguments),
              ["Bound in", binding.source && <SourceLink source={binding.source} />],
            ]}
          />
          {usesKeys && routingKey !== "" && (
            <BindingMatch exchangeType={exchangeType} bindingKey={binding.key} routingKey={routingKey} />
          )}
          {controls?.editable && (
            <Buttons>
              <Button
                size="small"
                icon={Unlink}
                onClick={() => controls.act(() => unbind(controls.feed, binding), "Removed the binding.")}
              >
                Unbind
              </Button>
            </Buttons>
          )}
        </Section>
      ))}
    </>
  );
}
