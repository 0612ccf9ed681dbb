import { X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { IconButton } from "../../ui/button";
import { useScope } from "../context";
import { exchangeName } from "../format";
import { findExchange, findQueue } from "../../../sandbox/world/world";
import { Hint } from "../parts";
import type { Frame } from "../player";
import type { Selection } from "../selection";
import styles from "./inspector.module.css";
import { MessageView } from "./message-view";
import { ProgramView } from "./program-view";
import { BindingsView, ExchangeView, QueueView } from "./topology-views";

function pageFor(selection: Selection, { world, vhost }: Frame): { kind: string; name: string; view: ReactNode } {
  switch (selection.kind) {
    case "message":
      return { kind: "Message", name: `#${selection.message}`, view: <MessageView id={selection.message} /> };
    case "queue": {
      const queue = findQueue(world, { vhost, queue: selection.name });
      return { kind: "Queue", name: selection.name, view: queue && <QueueView queue={queue} /> };
    }
    case "exchange": {
      const exchange = findExchange(world, { vhost, exchange: selection.name });
      const kind = exchange && selection.name !== "" ? `${exchange.declared.exchangeType} exchange` : "Exchange";
      return { kind, name: exchangeName(selection.name), view: exchange && <ExchangeView exchange={exchange} /> };
    }
    case "program": {
      const program = world.programs.get(selection.name);
      return { kind: "Client", name: program?.label ?? "", view: program && <ProgramView program={program} /> };
    }
    case "bindings": {
      const [first, ...rest] = selection.ids.flatMap((id) => world.bindings.get(id) ?? []);
      const name = first ? `${first.exchange} → ${first.to.name}` : "";
      return {
        kind: rest.length > 0 ? "Bindings" : "Binding",
        name,
        view: first && <BindingsView bindings={[first, ...rest]} />,
      };
    }
  }
}

export function Inspector({ selection, onClose }: { selection: Selection; onClose: () => void }): ReactNode {
  const { kind, name, view } = pageFor(selection, useScope().frame);
  const content = useRef<HTMLDivElement>(null);
  const subject = JSON.stringify(selection);

  // The focus comes here with each new subject, and afterwards goes back to where it was.
  useEffect(() => {
    const opener = document.activeElement;
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);
  useEffect(() => content.current?.focus({ preventScroll: true }), [subject]);

  return (
    <section className={styles.inspector} aria-label="Inspector">
      <div className={styles.head}>
        <h2>
          <span>{kind}</span> {name}
        </h2>
        <IconButton size="small" icon={X} label="Close the inspector" onClick={onClose} />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by the arrow keys */}
      <div key={subject} ref={content} className={styles.content} tabIndex={0}>
        {view ?? <Hint>It does not exist at this moment. The timeline goes back to when it did.</Hint>}
      </div>
    </section>
  );
}
