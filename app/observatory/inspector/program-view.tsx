import type { ReactNode } from "react";
import { whyGone, whyIdle } from "../../../sandbox/world/causes/idle";
import { whyUnanswered } from "../../../sandbox/world/causes/outages";
import { Faults } from "../actions";
import { useScope } from "../context";
import { formatNumber } from "../../../sandbox/text/quantities";
import { BY_HAND, holdingOf } from "../../../sandbox/world/programs";
import { consumersIn, findQueue, type Consumer, type Program } from "../../../sandbox/world/world";
import { Buttons, Facts, Hint, Key, Link, Section, SourceLink } from "../parts";
import { MessageList } from "./message-list";
import { tableFacts } from "./topology-views";
import { Why } from "./why";

const MAX_EXPLAINED = 3;

function WhyIdle({ added }: { added: Consumer["added"] }): ReactNode {
  const { world } = useScope().frame;
  const [queue, consumer] = [findQueue(world, added), world.consumers.get(added.consumer)];
  if (!queue || !consumer) return null;
  const question = `Why does this get nothing${consumer.received > 0 ? " more" : ""}?`;
  return <Why question={question} cause={whyIdle(world, queue, consumer)} />;
}

export function ProgramView({ program }: { program: Program }): ReactNode {
  const { world, vhost } = useScope().frame;
  const connection = program.connection === undefined ? undefined : world.connections.get(program.connection);
  const opened = connection?.opened;
  const consumers = consumersIn(world, vhost).filter((consumer) => consumer.connection === program.connection);
  const stalled = [...(connection?.channels.values() ?? [])].find(({ waiting }) => waiting);
  const holding = holdingOf(world, program, 12);
  return (
    <>
      {connection ? (
        <Buttons>
          <Faults connection={connection} />
        </Buttons>
      ) : (
        <Hint>
          {program.label === BY_HAND ? "What was done through the management API." : "Its connection has closed."}
        </Hint>
      )}
      <Why question="Why does this get nothing?" cause={whyGone(program)} />
      <Why question="Why is this waiting?" cause={stalled && whyUnanswered(world, stalled)} />
      {consumers.slice(0, MAX_EXPLAINED).map((added) => (
        <WhyIdle key={added.consumer} added={added} />
      ))}
      <Facts
        facts={[
          ["Published", formatNumber(program.sent)],
          ["Received", formatNumber(program.received)],
          ["Client", opened?.product],
          ["Node", world.cluster && opened?.node],
          ["User", opened?.user],
          ["Container", program.container],
          ["Process", opened?.pid],
          ["Heartbeat", opened && (opened.heartbeatSeconds > 0 ? `${opened.heartbeatSeconds} s` : "off")],
          ["Connected in", opened?.source && <SourceLink source={opened.source} />],
          ...Array.from(connection?.channels ?? [], ([number, { mode, prefetch }]): [string, ReactNode] => [
            `Channel ${number}`,
            [mode && `${mode.mode} mode`, prefetch > 0 && `prefetch ${prefetch}`].filter(Boolean).join(", ") || "open",
          ]).slice(0, 20),
        ]}
      />
      <MessageList title="Holds, unacked" {...holding} />
      <MessageList title="Last published" count={program.lastSent.length} messages={program.lastSent.toReversed()} />
      <MessageList
        title="Last received"
        count={program.lastReceived.length}
        messages={program.lastReceived.toReversed()}
      />
      {consumers.slice(0, 20).map((consumer) => (
        <Section key={consumer.consumer} title="Consumer">
          <Facts
            facts={[
              ["Queue", <Link key="queue" to={{ kind: "queue", name: consumer.queue }} />],
              ["Ack required", consumer.autoAck ? "No: a message is forgotten once sent" : "Yes"],
              ["Prefetch count", consumer.prefetch > 0 && !consumer.autoAck ? consumer.prefetch : "No limit"],
              ["Consumer tag", <Key key="tag" text={consumer.tag} />],
              ...tableFacts(consumer.arguments),
              ["Started in", consumer.source && <SourceLink source={consumer.source} />],
            ]}
          />
        </Section>
      ))}
    </>
  );
}
