import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { ExchangeType } from "../../sandbox/events/broker-events";
import type { JsonTable } from "../../sandbox/events/values";
import { explainBinding, type Explanation } from "../../sandbox/broker";
import styles from "./binding-match.module.css";
import { Prose } from "../ui/prose";

/** What the binding asks for, above what the message brought. Undefined stands for nothing. */
interface Pair {
  wanted: string | undefined;
  found: string | undefined;
  matches: boolean;
}

interface BindingMatchProps {
  exchangeType: ExchangeType;
  bindingKey: string;
  routingKey: string;
  bindingArguments?: JsonTable;
  headers?: JsonTable;
  /** Shown beside the verdict, such as where the binding leads. */
  children?: ReactNode;
}

function pairsOf(explanation: Explanation, { bindingKey, routingKey }: BindingMatchProps): Pair[] {
  switch (explanation.type) {
    case "fanout":
    case "x-consistent-hash":
      return [];
    case "direct":
      return [{ wanted: bindingKey, found: routingKey, matches: explanation.matches }];
    case "topic":
      return explanation.steps.map(({ pattern, words, matches }) => ({
        wanted: pattern ?? undefined,
        found: words.length > 0 ? words.join(".") : undefined,
        matches,
      }));
    case "headers":
      return explanation.criteria
        .filter(({ ignored }) => !ignored)
        .map(({ name, expected, actual, matches }) => ({
          wanted: `${name}=${JSON.stringify(expected)}`,
          found: actual === undefined ? undefined : `${name}=${JSON.stringify(actual)}`,
          matches,
        }));
  }
}

function Word({ text }: { text: string | undefined }): ReactNode {
  return text === undefined ? <i>nothing</i> : <code>{text === "" ? "''" : text}</code>;
}

function Mark({ matches }: { matches: boolean }): ReactNode {
  const Icon = matches ? Check : X;
  return <Icon size={13} strokeWidth={3} aria-hidden />;
}

/** Whether one binding takes one message, word by word. */
export function BindingMatch(props: BindingMatchProps): ReactNode {
  const { exchangeType, bindingKey, routingKey, bindingArguments, headers, children } = props;
  const explanation = explainBinding(
    exchangeType,
    { key: bindingKey, arguments: bindingArguments },
    { routingKey, headers },
  );
  const pairs = pairsOf(explanation, props);
  return (
    <div className={styles.match} data-matches={explanation.matches}>
      <div className={styles.head}>
        <strong className={styles.verdict}>
          <Mark matches={explanation.matches} />
          {explanation.matches ? "Matches" : "No match"}
        </strong>
        {children}
      </div>
      {pairs.length > 0 && (
        <div className={styles.pairs}>
          <span className={styles.legend} aria-hidden>
            <span>binding</span>
            <span>message</span>
          </span>
          {pairs.map(({ wanted, found, matches }, index) => (
            <span key={index} className={styles.pair} data-fits={matches}>
              <Word text={wanted} />
              <span className="visually-hidden">{matches ? " takes " : " does not take "}</span>
              <Word text={found} />
              <Mark matches={matches} />
            </span>
          ))}
        </div>
      )}
      <p className={styles.summary}>
        <Prose text={explanation.summary} />
      </p>
    </div>
  );
}
