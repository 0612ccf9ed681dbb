import { Eraser, Inbox, Link2, Send, Skull, Trash2, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button";
import { useScope, type FormRequest } from "./context";
import { apiPath, ask } from "./management";
import { isBuiltIn, type Connection } from "../../sandbox/world/world";

function FormButton({ form, icon, children }: { form: FormRequest; icon: typeof Send; children: string }): ReactNode {
  const { controls } = useScope();
  return (
    <Button size="small" icon={icon} onClick={() => controls?.openForm(form)}>
      {children}
    </Button>
  );
}

function DeleteButton({ kind, name }: { kind: "queue" | "exchange"; name: string }): ReactNode {
  const { controls, frame } = useScope();
  if (!controls?.editable) return null;
  const remove = (): Promise<void> => ask(controls.feed, "DELETE", apiPath(`${kind}s`, frame.vhost, name));
  return (
    <Button size="small" icon={Trash2} onClick={() => controls.act(remove, `Deleted the ${kind} ${name}.`)}>
      Delete
    </Button>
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
  const { controls } = useScope();
  if (!controls) return null;
  return (
    <>
      <FormButton icon={Send} form={{ kind: "publish", exchange: name }}>
        Publish
      </FormButton>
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
