import { wrap } from "comlink";
import type { LogEvent } from "../../events/log-event";
import type { Note } from "../../events/note";
import type { BrokerSocketListener, FileUpdates, LiveMachine, TerminalListener, Unsubscribe } from "../shared/api";
import type { LiveSession, Notice } from "../worker/live-session";

/** Who in the page waits for which notice, by the page's own number. */
class Listeners {
  readonly awaitingSnapshot = new Map<number, (events: LogEvent[]) => void>();
  readonly ofEvents = new Map<number, (events: LogEvent[]) => void>();
  readonly ofNotes = new Map<number, (notes: Note[]) => void>();
  readonly ofFiles = new Map<number, (updates: FileUpdates) => void>();
  readonly terminals = new Map<number, TerminalListener>();
  readonly sockets = new Map<number, BrokerSocketListener>();
  notes: Note[] = [];
  private lastId = 0;

  register<Listener>(listeners: Map<number, Listener>, listener: Listener): number {
    listeners.set(++this.lastId, listener);
    return this.lastId;
  }

  forget(id: number): Unsubscribe {
    const everywhere = [this.awaitingSnapshot, this.ofEvents, this.ofNotes, this.ofFiles, this.terminals, this.sockets];
    return () => everywhere.forEach((listeners) => listeners.delete(id));
  }

  receive(notice: Notice): void {
    switch (notice.type) {
      case "snapshot": {
        const listener = this.awaitingSnapshot.get(notice.id);
        if (listener) this.ofEvents.set(notice.id, listener);
        return listener?.(notice.events);
      }
      case "events": {
        const events = JSON.parse(notice.json) as LogEvent[];
        return this.ofEvents.forEach((listener) => listener(events));
      }
      case "notes":
        this.notes = notice.notes;
        return this.ofNotes.forEach((listener) => listener(this.notes));
      case "files":
        return this.ofFiles.forEach((listener) => listener(notice.updates));
      case "output":
        return this.terminals.get(notice.id)?.output(notice.text);
      case "running":
        return this.terminals.get(notice.id)?.running(notice.command);
      case "socket":
        return notice.bytes ? this.sockets.get(notice.id)?.data(notice.bytes) : this.sockets.get(notice.id)?.closed();
    }
  }
}

/** The page's half of a `LiveMachine`. Calls go out on one port and notices come in on the other, each in order. */
export function connectLiveMachine(calls: MessagePort, notices: MessagePort): LiveMachine {
  const session = wrap<LiveSession>(calls);
  const listeners = new Listeners();

  function close(id: number): void {
    listeners.forget(id)();
    void session.close(id);
  }

  notices.addEventListener("message", ({ data }: MessageEvent<Notice>) => listeners.receive(data));
  notices.start();

  return {
    onEvents(listener) {
      const id = listeners.register(listeners.awaitingSnapshot, listener);
      void session.sendSnapshot(id);
      return listeners.forget(id);
    },
    onNotes(listener) {
      listener(listeners.notes);
      return listeners.forget(listeners.register(listeners.ofNotes, listener));
    },
    onFiles: (listener) => listeners.forget(listeners.register(listeners.ofFiles, listener)),
    manage: (request) => session.manage(request),
    cutConnection: (connection) => void session.cutConnection(connection),
    restartBroker: () => void session.restartBroker(),
    inflict: (fault, node) => session.inflict(fault, node),
    killProcess: (pid) => void session.killProcess(pid),
    containers: {
      act: (name, action) => session.actOnContainer(name, action),
      log: (name, most) => session.containerLog(name, most),
    },
    updateFiles: (updates) => void session.updateFiles(updates),
    openTerminal(listener) {
      const id = listeners.register(listeners.terminals, listener);
      void session.openTerminal(id);
      return {
        input: (keys) => void session.input(id, keys),
        resize: (columns, rows) => void session.resize(id, columns, rows),
        run: (command, inProject) => void session.run(id, command, inProject),
        close: () => close(id),
      };
    },
    openBrokerSocket(label, listener) {
      const id = listeners.register(listeners.sockets, listener);
      void session.openSocket(id, label);
      return { send: (bytes) => void session.send(id, bytes), close: () => close(id) };
    },
    dispose() {
      notices.close();
      void session.dispose().then(() => calls.close());
    },
  };
}
