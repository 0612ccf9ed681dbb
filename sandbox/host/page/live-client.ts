import { wrap } from "comlink";
import type { LogEvent } from "../../events/log-event";
import type { Note } from "../../events/note";
import type { BrokerSocketListener, FileUpdates, LiveMachine, TerminalListener, Unsubscribe } from "../shared/api";
import type { LiveSession, Notice } from "../worker/live-session";

/** The page's half of a `LiveMachine`. Calls go out on one port and notices come in on the other, each in order. */
export function connectLiveMachine(calls: MessagePort, notices: MessagePort): LiveMachine {
  const session = wrap<LiveSession>(calls);
  const awaitingSnapshot = new Map<number, (events: LogEvent[]) => void>();
  const eventListeners = new Map<number, (events: LogEvent[]) => void>();
  const noteListeners = new Map<number, (notes: Note[]) => void>();
  const fileListeners = new Map<number, (updates: FileUpdates) => void>();
  const terminals = new Map<number, TerminalListener>();
  const sockets = new Map<number, BrokerSocketListener>();
  let notes: Note[] = [];
  let lastId = 0;

  function register<Listener>(listeners: Map<number, Listener>, listener: Listener): number {
    listeners.set(++lastId, listener);
    return lastId;
  }

  function forget(id: number): Unsubscribe {
    const everywhere = [awaitingSnapshot, eventListeners, noteListeners, fileListeners, terminals, sockets];
    return () => everywhere.forEach((listeners) => listeners.delete(id));
  }

  function close(id: number): void {
    forget(id)();
    void session.close(id);
  }

  function receive(notice: Notice): void {
    switch (notice.type) {
      case "snapshot": {
        const listener = awaitingSnapshot.get(notice.id);
        if (listener) eventListeners.set(notice.id, listener);
        return listener?.(notice.events);
      }
      case "events":
        return eventListeners.forEach((listener) => listener(notice.events));
      case "notes":
        notes = notice.notes;
        return noteListeners.forEach((listener) => listener(notes));
      case "files":
        return fileListeners.forEach((listener) => listener(notice.updates));
      case "output":
        return terminals.get(notice.id)?.output(notice.text);
      case "running":
        return terminals.get(notice.id)?.running(notice.command);
      case "socket":
        return notice.bytes ? sockets.get(notice.id)?.data(notice.bytes) : sockets.get(notice.id)?.closed();
    }
  }

  notices.addEventListener("message", ({ data }: MessageEvent<Notice>) => receive(data));
  notices.start();

  return {
    onEvents(listener) {
      const id = register(awaitingSnapshot, listener);
      void session.sendSnapshot(id);
      return forget(id);
    },
    onNotes(listener) {
      listener(notes);
      return forget(register(noteListeners, listener));
    },
    onFiles: (listener) => forget(register(fileListeners, listener)),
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
      const id = register(terminals, listener);
      void session.openTerminal(id);
      return {
        input: (keys) => void session.input(id, keys),
        resize: (columns, rows) => void session.resize(id, columns, rows),
        run: (command, inProject) => void session.run(id, command, inProject),
        close: () => close(id),
      };
    },
    openBrokerSocket(label, listener) {
      const id = register(sockets, listener);
      void session.openSocket(id, label);
      return { send: (bytes) => void session.send(id, bytes), close: () => close(id) };
    },
    dispose() {
      notices.close();
      void session.dispose().then(() => calls.close());
    },
  };
}
