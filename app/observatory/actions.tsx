import { Eraser, Inbox, Link2, Send, Skull, Trash2, Unplug } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { useScope, type FormRequest } from "./context";
import { shorten } from "./format";
import { apiPath, ask } from "./management";
import { plural } from "../../sandbox/text/quantities";
import { findExchange, findQueue, isBuiltIn, type Connection } from "../../sandbox/world/world";

function FormButton({ form, icon, children }: { form: FormRequest; icon: typeof Send; children: string }): ReactNode {
  const { controls } = useScope();
  return (
    <Button size="small" icon={icon} onClick={() => controls?.openForm(form)}>
      {children}
    </Button>
  );
}

function DeleteButton({ kind, name }: { kind: "queue" | "exchange"; name: string }): ReactNode {
  const { controls, frame, player } = useScope();
  const [atStake, setAtStake] = useState(0);
  if (!controls?.editable) return null;

  function remove(): void {
    setAtStake(0);
    const path = apiPath(`${kind}s`, frame.vhost, name);
    controls?.act(() => ask(controls.feed, "DELETE", path), `Deleted the ${kind} ${name}.`);
  }

  function removeOrAsk(): void {
    // The picture may be paused on an earlier moment.
    const queue = kind === "queue" ? findQueue(player.history.present, { vhost: frame.vhost, queue: name }) : undefined;
    const messages = queue ? queue.ready + queue.unacked : 0;
    if (messages > 0) setAtStake(messages);
    else remove();
  }

  return (
    <>
      <Button size="small" icon={Trash2} onClick={removeOrAsk}>
        Delete
      </Button>
      <Dialog
        open={atStake > 0}
        title={`Delete the queue ${shorten(name, 40)}?`}
        onClose={() => setAtStake(0)}
        actions={
          <>
            <Button onClick={() => setAtStake(0)}>Keep it</Button>
            <Button variant="danger" icon={Trash2} onClick={remove}>
              Delete queue
            </Button>
          </>
        }
      >
        <p>It holds {plural(atStake, "message")}, which will be lost for good.</p>
      </Dialog>
    </>
  );
}

export function QueueActions({ name }: { name: string }): ReactNode {
  const { controls, frame } = useScope();
  if (!controls) return null;
  const purge = (): Promise<void> => ask(controls.feed, "DELETE", apiPath("queues", frame.vhost, name, "contents"));
  return (
    <>
      <FormButton icon={Send} form={{ kind: "publish", exchange: "", routingKey: name }}>
        Publish
      </FormButton>
      <FormButton icon={Inbox} form={{ kind: "get", queue: name }}>
        Get messages
      </FormButton>
      <Button size="small" icon={Eraser} onClick={() => controls.act(purge, `Purged ${name}.`)}>
        Purge
      </Button>
    </>
  );
}

export function QueueEdits({ name }: { name: string }): ReactNode {
  if (!useScope().controls?.editable) return null;
  return (
    <>
      <FormButton icon={Link2} form={{ kind: "binding", queue: name }}>
        Bind
      </FormButton>
      <DeleteButton kind="queue" name={name} />
    </>
  );
}

export function ExchangeActions({ name }: { name: string }): ReactNode {
  const { controls, frame } = useScope();
  if (!controls) return null;
  // Only another exchange may send to an internal one.
  const isInternal = findExchange(frame.world, { vhost: frame.vhost, exchange: name })?.declared.internal;
  return (
    <>
      {!isInternal && (
        <FormButton icon={Send} form={{ kind: "publish", exchange: name }}>
          Publish
        </FormButton>
      )}
      {controls.editable && name !== "" && (
        <FormButton icon={Link2} form={{ kind: "binding", exchange: name }}>
          Bind
        </FormButton>
      )}
      {!isBuiltIn(name) && <DeleteButton kind="exchange" name={name} />}
    </>
  );
}

export function Faults({ connection }: { connection: Connection }): ReactNode {
  const { controls } = useScope();
  if (!controls) return null;
  const { feed } = controls;
  const { connection: id, pid, label } = connection.opened;
  return (
    <>
      {feed.killProcess && pid !== undefined && (
        <Button
          size="small"
          icon={Skull}
          onClick={() => controls.act(() => feed.killProcess?.(pid), `Killed ${label}.`)}
        >
          Kill process
        </Button>
      )}
      <Button
        size="small"
        icon={Unplug}
        onClick={() => controls.act(() => feed.cutConnection(id), `Cut the connection of ${label}.`)}
      >
        Cut connection
      </Button>
    </>
  );
}
