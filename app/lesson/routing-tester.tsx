import { Plus, Trash2 } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { explainBinding } from "../../sandbox/broker";
import type { PropsOf } from "../../sandbox/lesson/components";
import { BindingMatch } from "../observatory/binding-match";
import { Button, IconButton } from "../ui/button";
import styles from "./figures.module.css";

/** AMQP's limit on a key. */
const MAX_KEY_LENGTH = 255;

export function Tester(initial: PropsOf<"RoutingTester">): ReactNode {
  const [routingKey, setRoutingKey] = useState(initial.routingKey);
  const [bindings, setBindings] = useState(initial.bindings);
  const tester = useRef<HTMLDivElement>(null);
  const matching = bindings.filter((key) => explainBinding(initial.type, { key }, { routingKey }).matches);

  /** Focuses a field: 0 is the routing key, and the bindings follow. */
  function changeBindings(next: string[], field: number): void {
    flushSync(() => setBindings(next));
    tester.current?.querySelectorAll("textarea")[field]?.focus();
  }

  return (
    <div ref={tester} className={styles.tester}>
      <div className={styles.routingKey}>
        <KeyField label="Routing key" value={routingKey} onChange={setRoutingKey} />
        <output>
          {matching.length === 0
            ? "No binding takes it, so it is dropped."
            : `It fits ${matching.length} of ${bindings.length}.`}
        </output>
      </div>
      {bindings.map((bindingKey, index) => (
        <div key={index} className={styles.binding}>
          <KeyField
            label={`Binding ${index + 1}`}
            value={bindingKey}
            onChange={(key) => setBindings(bindings.with(index, key))}
          />
          <BindingMatch exchangeType={initial.type} bindingKey={bindingKey} routingKey={routingKey}>
            <IconButton
              size="small"
              icon={Trash2}
              className={styles.remove}
              label={`Remove binding ${index + 1}`}
              onClick={() => changeBindings(bindings.toSpliced(index, 1), index)}
            />
          </BindingMatch>
        </div>
      ))}
      <Button size="small" icon={Plus} onClick={() => changeBindings([...bindings, ""], bindings.length + 1)}>
        Add a binding
      </Button>
    </div>
  );
}

function KeyField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (key: string) => void;
}): ReactNode {
  return (
    <label className={styles.field} data-key={value}>
      <span>{label}</span>
      <textarea
        rows={1}
        aria-label={label}
        value={value}
        maxLength={MAX_KEY_LENGTH}
        spellCheck={false}
        autoCapitalize="off"
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        onChange={(event) => onChange(event.target.value.replaceAll("\n", ""))}
      />
    </label>
  );
}
