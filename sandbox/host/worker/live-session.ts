import type { ManagementRequest, ManagementResponse } from "../../admin/http";
import { handleManagementRequest } from "../../admin/management";
import type { Fault } from "../../broker";
import { Coach } from "../../coach/coach";
import type { LogLine } from "../../containers/container-log";
import { inflictFault } from "../../containers/rabbitmq/node-faults";
import type { LogEvent } from "../../events/log-event";
import type { Note } from "../../events/note";
import { Machine } from "../../machine/machine";
import type { Socket } from "../../kernel/socket";
import { LIVE_PACE } from "../../kernel/pace";
import { projectFileNames, readProjectFile, writeProjectFiles } from "../../kernel/project-files";
import { PROJECT_DIR } from "../../kernel/protocol";
import { Terminal } from "../../shell/terminal/terminal";
import type { Workers } from "../../kernel/workers";
import type { ContainerAction, FileUpdates, MachineSetup } from "../shared/api";
import { Batcher } from "./batcher";
import { wallClock } from "../shared/wall-clock";

/** What a live machine tells the page. `id` is the page's own number for a subscriber, terminal or socket. */
export type Notice =
  /** A page parses JSON in about half the time that it takes to receive the same objects. */
  | { type: "events"; json: string }
  | { type: "snapshot"; id: number; events: LogEvent[] }
  | { type: "notes"; notes: Note[] }
  | { type: "files"; updates: FileUpdates }
  | { type: "output"; id: number; text: string }
  | { type: "running"; id: number; command: string | null }
  | { type: "socket"; id: number; bytes: Uint8Array | null };

const FRAME_MS = 16;
/** Few enough for the page to take in well within one frame. */
const EVENTS_PER_BATCH = 1000;
const FILE_SYNC_MS = 200;
const COACH_SETTLE_MS = 1000;

/** The worker's half of a `LiveMachine`. */
export class LiveSession {
  private readonly machine: Machine;
  private readonly terminals = new Map<number, Terminal>();
  private readonly sockets = new Map<number, Socket>();
  private readonly events: Batcher<LogEvent>;
  private readonly coachTimer: ReturnType<typeof setInterval>;
  private namesOnPage: Set<string>;

  constructor(
    setup: MachineSetup,
    workers: Workers,
    private readonly notify: (notice: Notice) => void,
  ) {
    const seed = crypto.getRandomValues(new Int32Array(1))[0]!;
    this.machine = new Machine({ ...setup, workers, seed, clock: wallClock, pace: LIVE_PACE });
    this.namesOnPage = new Set(Object.keys(setup.files));
    const sendEvents = (events: LogEvent[]): void => notify({ type: "events", json: JSON.stringify(events) });
    this.events = new Batcher(FRAME_MS, sendEvents, EVENTS_PER_BATCH);

    const coach = new Coach((notes) => notify({ type: "notes", notes }), { isLive: true });
    for (const event of this.machine.snapshot()) coach.observe(event);
    this.machine.onOutput = (pid, data) => coach.read(pid, data);
    this.coachTimer = setInterval(() => coach.settle(wallClock.now()), COACH_SETTLE_MS);
    this.machine.subscribe((event) => {
      this.events.add(event);
      coach.observe(event);
    });

    const changedPaths = new Batcher<string>(FILE_SYNC_MS, (paths) => this.sendFiles(new Set(paths)));
    this.machine.files.subscribe(({ path }, author) => author === this || changedPaths.add(path));
  }

  sendSnapshot(id: number): void {
    this.events.flush();
    this.notify({ type: "snapshot", id, events: this.machine.snapshot() });
  }

  manage(request: ManagementRequest): ManagementResponse {
    return handleManagementRequest(this.machine.broker, request, { asAdministrator: true });
  }

  cutConnection(connection: number): void {
    this.machine.broker.cutConnection(connection);
  }

  restartBroker(): void {
    this.machine.docker.rabbitNodes.restart();
  }

  killProcess(pid: number): void {
    this.machine.processes.get(pid)?.signal("SIGKILL");
  }

  inflict(fault: Fault, name: string): void {
    const node = this.machine.broker.node(name);
    if (!node) throw new Error(`${name} has left the cluster.`);
    inflictFault(this.machine.docker.rabbitNodes, fault, [node]);
  }

  async actOnContainer(name: string, action: ContainerAction): Promise<void> {
    const { docker } = this.machine;
    const container = docker.get(name);
    if (action === "start") docker.start({ warn() {} }, container);
    else if (action === "stop" || action === "kill") await container[action]();
    else container.setPaused(action === "pause");
  }

  containerLog(name: string, most: number): { lines: LogLine[]; count: number } {
    const log = this.machine.docker.find(name)?.log;
    return { lines: log?.lines(log.count - most) ?? [], count: log?.count ?? 0 };
  }

  updateFiles(updates: FileUpdates): void {
    writeProjectFiles(this.machine.files, updates, this);
    for (const [name, content] of Object.entries(updates)) {
      if (content === null) this.namesOnPage.delete(name);
      else this.namesOnPage.add(name);
    }
  }

  openTerminal(id: number): void {
    const output = new Batcher<string>(FRAME_MS, (texts) => this.notify({ type: "output", id, text: texts.join("") }));
    const terminal = new Terminal(this.machine, this.machine.commands, {
      output: (text) => output.add(text),
      running: (command) => {
        output.flush();
        this.notify({ type: "running", id, command });
      },
    });
    this.terminals.set(id, terminal);
  }

  input(id: number, keys: string): void {
    this.terminals.get(id)?.input(keys);
  }

  resize(id: number, columns: number, rows: number): void {
    this.terminals.get(id)?.resize(columns, rows);
  }

  run(id: number, command: string, inProject = false): void {
    this.terminals.get(id)?.run(command, inProject ? PROJECT_DIR : undefined);
  }

  openSocket(id: number, label: string): void {
    const closed = (): void => {
      this.close(id);
      this.notify({ type: "socket", id, bytes: null });
    };
    const socket = this.machine.host.network.connect("localhost", 5672, { label });
    if (typeof socket === "string") return closed();
    this.sockets.set(id, socket);
    const data = (bytes: Uint8Array): boolean => {
      this.notify({ type: "socket", id, bytes: bytes.slice() });
      return true;
    };
    socket.attach({ data, end: closed, reset: closed });
  }

  send(id: number, bytes: Uint8Array): void {
    this.sockets.get(id)?.write(bytes);
  }

  close(id: number): void {
    for (const open of [this.terminals, this.sockets]) {
      open.get(id)?.close();
      open.delete(id);
    }
  }

  dispose(): void {
    clearInterval(this.coachTimer);
    for (const terminal of this.terminals.values()) terminal.close();
    this.machine.dispose();
  }

  private sendFiles(changedPaths: Set<string>): void {
    const { files } = this.machine;
    const names = new Set(projectFileNames(files));
    const changed = [...names].filter((name) => changedPaths.has(`${PROJECT_DIR}/${name}`));
    const removed = [...this.namesOnPage].filter((name) => !names.has(name));
    this.namesOnPage = names;
    const updates = [...changed, ...removed].map((name) => [name, readProjectFile(files, name)] as const);
    if (updates.length > 0) this.notify({ type: "files", updates: Object.fromEntries(updates) });
  }
}
