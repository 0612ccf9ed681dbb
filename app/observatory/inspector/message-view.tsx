import { useMemo, type ReactNode } from "react";
import type { MessageProperties } from "../../../sandbox/events/values";
import { BODY_PREVIEW_BYTES } from "../../../sandbox/events/values";
import { whyWaiting } from "../../../sandbox/world/causes/waiting";
import { BindingMatch } from "../binding-match";
import { useScope } from "../context";
import { formatJson } from "../format";
import { formatNumber, plural } from "../../../sandbox/text/quantities";
import { crossingsOf, journeyOf, type Crossing, type Journey } from "../model/story";
import { findQueue, isDirectReply, type Published, type Queue, type World } from "../../../sandbox/world/world";
import { Facts, Hint, Key, Lines, Link, Section, SourceLink } from "../parts";
import styles from "./inspector.module.css";
import { Why } from "./why";

const MAX_EXPLAINED = 40;
const EVENTS_READ_IN_A_BURST = 5_000;

/** In the words of the management UI and of pika. */
function propertyFacts({ headers = {}, deliveryMode, ...rest }: MessageProperties): [string, ReactNode][] {
  const snakeCase = (name: string): string => name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const persistence = deliveryMode === 2 ? "2 (persistent)" : `${deliveryMode ?? "not set"} (transient)`;
  return [
    ["delivery_mode", persistence],
    ...Object.entries(rest).map(([name, value]): [string, ReactNode] => [
      snakeCase(name),
      <Key key={name} text={String(value)} />,
    ]),
    ...Object.entries(headers).map(([name, value]): [string, ReactNode] => [
      `header ${name}`,
      <Key key={name} text={formatJson(value)} />,
    ]),
  ];
}

function DefaultRouting({ message }: { message: Published }): ReactNode {
  if (isDirectReply(message.routingKey))
    return <Hint>A direct reply goes to the waiting client, through no queue.</Hint>;
  const isRouted = message.hops.some((hop) => hop.via === "default");
  return (
    <p>
      The default exchange looks for a queue named <Key text={message.routingKey} />, and{" "}
      {isRouted ? "found it." : "there was none."}
    </p>
  );
}

function Routing({ crossing, message }: { crossing: Crossing; message: Published }): ReactNode {
  const { name, exchange, bindings, alternate } = crossing;
  if (name === "" || !exchange) return name === "" && <DefaultRouting message={message} />;
  const taken = new Set(message.hops.map((hop) => hop.via));
  // Only the broker knows which of a consistent-hash exchange's bindings a hash picks.
  const isHashed = exchange.declared.exchangeType === "x-consistent-hash";
  const listed = bindings
    .filter(({ binding }) => !isHashed || taken.has(binding))
    .toSorted((a, b) => Number(taken.has(b.binding)) - Number(taken.has(a.binding)));
  return (
    <>
      <p>
        The {exchange.declared.exchangeType} exchange <Link to={{ kind: "exchange", name }} /> had{" "}
        {bindings.length > 0 ? `${plural(bindings.length, "binding")}.` : "no binding yet, so nothing could match."}
      </p>
      {listed.slice(0, MAX_EXPLAINED).map((binding) => (
        <BindingMatch
          key={binding.binding}
          exchangeType={exchange.declared.exchangeType}
          bindingKey={binding.key}
          bindingArguments={binding.arguments}
          routingKey={message.routingKey}
          headers={message.properties.headers}
        >
          <span>
            to {binding.to.kind} <Link to={binding.to} />
          </span>
        </BindingMatch>
      ))}
      {listed.length > MAX_EXPLAINED && <Hint>And {formatNumber(listed.length - MAX_EXPLAINED)} more.</Hint>}
      {alternate !== undefined && (
        <p>
          So it went on to the alternate exchange <Link to={{ kind: "exchange", name: alternate }} />.
        </p>
      )}
    </>
  );
}

const MAX_QUEUES_EXPLAINED = 3;

function queuesHolding(world: World, { vhost, message, queues }: Published, journey: Journey): Queue[] {
  const holds = (queue: Queue): boolean =>
    queue.held.has(message) ||
    queue.heldUp.has(message) ||
    queue.front.some((copy) => copy.message === message) ||
    (queue.front.length < queue.ready && journey.waitingIn.has(queue.declared.queue));
  return queues
    .flatMap((queue) => findQueue(world, { vhost, queue }) ?? [])
    .filter(holds)
    .slice(0, MAX_QUEUES_EXPLAINED);
}

function KnownMessage({ message }: { message: Published }): ReactNode {
  const { player, frame, showMoment } = useScope();
  const { history } = player;
  const crossings = useMemo(() => crossingsOf(history, message), [history, message]);
  // The whole journey, also while the picture is paused partway along it. In a burst, only its start.
  const until = player.stage.isBursting
    ? Math.min(history.end, history.positionOf(message.message)! + EVENTS_READ_IN_A_BURST)
    : history.end;
  const journey = useMemo(() => journeyOf(history, message, until), [history, message, until]);
  const isCut = message.size > BODY_PREVIEW_BYTES;
  return (
    <>
      {queuesHolding(frame.world, message, journey).map((queue) => (
        <Why
          key={queue.declared.queue}
          question="Why is this waiting?"
          cause={whyWaiting(frame.world, queue, message, history.findMessage)}
        />
      ))}
      {journey.causes.map((cause, index) => (
        <Why key={index} question={cause.title} cause={cause} />
      ))}
      <Section title={`Body · ${plural(message.size, "byte")}${message.bodyEncoding === "base64" ? " · base64" : ""}`}>
        {message.size > 0 && <pre className={styles.payload}>{message.body}</pre>}
        {isCut && <Hint>Only the first {formatNumber(BODY_PREVIEW_BYTES)} bytes are shown.</Hint>}
        <Facts
          facts={[
            ["Exchange", <Link key="exchange" to={{ kind: "exchange", name: message.exchange }} />],
            ["Routing key", <Key key="key" text={message.routingKey} />],
            ["Sent from", message.source && !message.deadLetterOf && <SourceLink source={message.source} />],
            ["mandatory", message.mandatory && "true"],
            ...propertyFacts(message.properties),
          ]}
        />
      </Section>
      <Section title="Why it went there">
        {crossings.length === 0 && <Hint>It was routed before the picture began.</Hint>}
        {crossings.map((crossing) => (
          <Routing key={crossing.name} crossing={crossing} message={message} />
        ))}
      </Section>
      <Section title="Journey">
        <Lines
          lines={journey.lines}
          sinceMs={journey.lines[0]?.event.at ?? 0}
          onShow={(line) => showMoment(line.position)}
        />
        {journey.omitted > 0 && <Hint>And {plural(journey.omitted, "more step")}.</Hint>}
      </Section>
    </>
  );
}

export function MessageView({ id }: { id: number }): ReactNode {
  const message = useScope().player.history.findMessage(id);
  if (message) return <KnownMessage message={message} />;
  return (
    <Hint>It was published before the history that is kept. If it is still in a queue, Get messages shows it.</Hint>
  );
}
