import type { CSSProperties, ReactNode } from "react";
import { formatNumber } from "../../../sandbox/text/quantities";
import { reachedFrom, sidesOf } from "../../../sandbox/world/cluster";
import { vhostIn } from "../../../sandbox/world/world";
import { useScope } from "../context";
import { Hint, Link } from "../parts";
import styles from "./cluster.module.css";
import { NodeHead } from "./node-head";
import { QueueCell, QueueHead } from "./queue-cells";

const MAX_QUEUES = 50;
const MAX_CLIENTS = 6;

function Clients({ node }: { node: string }): ReactNode {
  const { world, vhost } = useScope().frame;
  const here = [...world.connections.values()].filter(({ opened }) => opened.node === node && opened.vhost === vhost);
  return (
    <span className={styles.clients}>
      {here.slice(0, MAX_CLIENTS).map(({ program, opened }) => (
        <Link key={opened.connection} to={{ kind: "program", name: program }}>
          {world.programs.get(program)?.label ?? opened.label}
        </Link>
      ))}
      {here.length > MAX_CLIENTS && `and ${formatNumber(here.length - MAX_CLIENTS)} more`}
    </span>
  );
}

/** A column for each node, and a row for each queue. Nodes that reach each other stand together, with any cut between. */
export function Cluster(): ReactNode {
  const { world, vhost } = useScope().frame;
  const columns = sidesOf(world).flatMap((side, index) =>
    side.map((node) => ({ node, cut: (index > 0 && node === side[0]) || undefined })),
  );
  const names = columns.map(({ node }) => node.name);
  const queues = [...vhostIn(world, vhost).queues.values()];
  if (columns.length === 0) return <Hint>At this moment the broker is a single node.</Hint>;

  return (
    <>
      <table className={styles.cluster} aria-label="The cluster" style={{ "--nodes": columns.length } as CSSProperties}>
        <thead>
          <tr>
            <th scope="col" className={styles.corner}>
              <span className="visually-hidden">Node</span>
            </th>
            {columns.map(({ node, cut }) => (
              <th key={node.name} scope="col" data-cut={cut}>
                {cut && <span className={styles.cut}>cut</span>}
                <NodeHead node={node} hasMajority={reachedFrom(world, node.name, names).length * 2 > names.length} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">
              <small>Clients</small>
            </th>
            {columns.map(({ node, cut }) => (
              <td key={node.name} data-cut={cut}>
                <Clients node={node.name} />
              </td>
            ))}
          </tr>
          {queues.slice(0, MAX_QUEUES).map((queue) => (
            <tr key={queue.declared.queue} data-placed={queue.declared.queue}>
              <th scope="row">
                <QueueHead queue={queue} />
              </th>
              {columns.map(({ node, cut }, index) => (
                <td key={node.name} data-cut={cut}>
                  <QueueCell
                    queue={queue}
                    node={node.name}
                    fromLeader={index - names.indexOf(queue.placement.leader)}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {queues.length === 0 && <Hint>Each queue will get a row here, which shows the nodes that keep it.</Hint>}
      {queues.length > MAX_QUEUES && <Hint>And {formatNumber(queues.length - MAX_QUEUES)} more queues.</Hint>}
    </>
  );
}
