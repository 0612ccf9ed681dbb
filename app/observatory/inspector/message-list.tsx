import type { ReactNode } from "react";
import { useScope } from "../context";
import { shorten } from "../format";
import { formatNumber, plural } from "../../../sandbox/text/quantities";
import { Link, Section } from "../parts";
import styles from "./inspector.module.css";

const MAX_LISTED = 12;

/** `messages` are the first of `count`. */
export function MessageList({
  title,
  count,
  messages,
}: {
  title: string;
  count: number;
  messages: number[];
}): ReactNode {
  const { history } = useScope().player;
  if (count === 0) return null;
  const listed = messages.slice(0, MAX_LISTED);
  return (
    <Section title={title}>
      <ul className={styles.list}>
        {listed.map((id) => {
          const message = history.findMessage(id);
          return (
            <li key={id}>
              <Link to={{ kind: "message", message: id }}>#{id}</Link>
              {message && (
                <code className={styles.preview}>
                  {message.bodyEncoding === "text" ? shorten(message.body, 80) : plural(message.size, "byte")}
                </code>
              )}
            </li>
          );
        })}
        {count > listed.length && (
          <li>
            {listed.length > 0 ? `And ${formatNumber(count - listed.length)} more.` : `${plural(count, "message")}.`}
          </li>
        )}
      </ul>
    </Section>
  );
}
