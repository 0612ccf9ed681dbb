import type { ReactNode } from "react";
import { Faults, QueueActions } from "../actions";
import { useScope } from "../context";
import { programOn } from "../../../sandbox/world/programs";
import { exchangeFeatures, queueFeatures, type Feature } from "../model/features";
import { bindingsIn, consumersIn, isBuiltIn } from "../../../sandbox/world/world";
import { Key, Link, Section } from "../parts";
import { Charts } from "./charts";
import styles from "./dashboard.module.css";
import { Table } from "./table";

function Features({ features }: { features: Feature[] }): ReactNode {
  return (
    <span className={styles.features}>
      {features.map(({ short, meaning }) => (
        <span key={short} title={meaning}>
          {short}
        </span>
      ))}
    </span>
  );
}

function Client({ connection }: { connection: number }): ReactNode {
  const program = programOn(useScope().frame.world, connection);
  return program && <Link to={{ kind: "program", name: program.key }}>{program.label}</Link>;
}

/** The vhost in the words of RabbitMQ's management UI. */
export function Dashboard(): ReactNode {
  return (
    <div className={styles.dashboard}>
      <h2 className="visually-hidden">Dashboard</h2>
      <Charts />
      <Queues />
      <Connections />
      <Consumers />
      <Bindings />
      <Exchanges />
    </div>
  );
}

function Queues(): ReactNode {
  const { frame, controls } = useScope();
  const { world, vhost } = frame;
  const queues = [...(world.vhosts.get(vhost)?.queues.values() ?? [])];
  const consumers = consumersIn(world, vhost);
  return (
    <Section title="Queues">
      <Table
        title="Queues"
        rows={queues}
        keyOf={({ declared }) => declared.queue}
        columns={[
          { title: "Name", cell: ({ declared }) => <Link to={{ kind: "queue", name: declared.queue }} /> },
          { title: "Ready", numeric: true, cell: (queue) => queue.ready },
          { title: "Unacked", numeric: true, cell: (queue) => queue.unacked },
          { title: "Total", numeric: true, cell: (queue) => queue.ready + queue.unacked },
          {
            title: "Consumers",
            numeric: true,
            cell: ({ declared }) => consumers.filter(({ queue }) => queue === declared.queue).length,
          },
          { title: "Type", cell: ({ declared }) => declared.queueType },
          { title: "Features", cell: (queue) => <Features features={queueFeatures(queue)} /> },
          ...(controls
            ? [
                {
                  title: "Actions",
                  cell: ({ declared }: (typeof queues)[number]) => (
                    <span className={styles.actions}>
                      <QueueActions name={declared.queue} />
                    </span>
                  ),
                },
              ]
            : []),
        ]}
      />
    </Section>
  );
}

function Connections(): ReactNode {
  const { frame, controls } = useScope();
  const { world, vhost } = frame;
  const connections = [...world.connections.values()].filter(({ opened }) => opened.vhost === vhost);
  return (
    <Section title="Connections">
      <Table
        title="Connections"
        rows={connections}
        keyOf={({ opened }) => opened.connection}
        columns={[
          { title: "Name", cell: ({ opened }) => <Client connection={opened.connection} /> },
          { title: "User name", cell: ({ opened }) => opened.user },
          { title: "Client", cell: ({ opened }) => opened.product },
          { title: "Channels", numeric: true, cell: ({ channels }) => channels.size },
          { title: "Heartbeat", numeric: true, cell: ({ opened }) => `${opened.heartbeatSeconds} s` },
          ...(controls
            ? [
                {
                  title: "Faults",
                  cell: (connection: (typeof connections)[number]) => (
                    <span className={styles.actions}>
                      <Faults connection={connection} />
                    </span>
                  ),
                },
              ]
            : []),
        ]}
      />
    </Section>
  );
}

function Consumers(): ReactNode {
  const { world, vhost } = useScope().frame;
  return (
    <Section title="Consumers">
      <Table
        title="Consumers"
        rows={consumersIn(world, vhost)}
        keyOf={({ consumer }) => consumer}
        columns={[
          { title: "Connection", cell: ({ connection }) => <Client connection={connection} /> },
          { title: "Queue", cell: ({ queue }) => <Link to={{ kind: "queue", name: queue }} /> },
          { title: "Ack required", cell: ({ autoAck }) => (autoAck ? "no" : "yes") },
          { title: "Prefetch count", numeric: true, cell: ({ prefetch }) => prefetch },
          { title: "Consumer tag", cell: ({ tag }) => <Key text={tag} /> },
        ]}
      />
    </Section>
  );
}

function Bindings(): ReactNode {
  const { world, vhost } = useScope().frame;
  return (
    <Section title="Bindings">
      <Table
        title="Bindings"
        rows={bindingsIn(world, vhost)}
        keyOf={({ binding }) => binding}
        columns={[
          { title: "From", cell: ({ exchange }) => <Link to={{ kind: "exchange", name: exchange }} /> },
          { title: "To", cell: ({ to }) => <Link to={to} /> },
          {
            title: "Routing key",
            cell: ({ binding, key }) => (
              <Link to={{ kind: "bindings", ids: [binding] }}>
                <Key text={key} />
              </Link>
            ),
          },
          {
            title: "Arguments",
            cell: (binding) =>
              Object.keys(binding.arguments).length > 0 && <Key text={JSON.stringify(binding.arguments)} />,
          },
        ]}
      />
    </Section>
  );
}

function Exchanges(): ReactNode {
  const { world, vhost } = useScope().frame;
  const exchanges = [...(world.vhosts.get(vhost)?.exchanges.values() ?? [])].toSorted(
    (a, b) => Number(isBuiltIn(a.declared.exchange)) - Number(isBuiltIn(b.declared.exchange)),
  );
  return (
    <Section title="Exchanges">
      <Table
        title="Exchanges"
        rows={exchanges}
        keyOf={({ declared }) => declared.exchange}
        columns={[
          { title: "Name", cell: ({ declared }) => <Link to={{ kind: "exchange", name: declared.exchange }} /> },
          { title: "Type", cell: ({ declared }) => declared.exchangeType },
          { title: "Features", cell: (exchange) => <Features features={exchangeFeatures(exchange)} /> },
        ]}
      />
    </Section>
  );
}
