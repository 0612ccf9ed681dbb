import type { ManagementRequest, ManagementResponse } from "../../admin/http";
import type { Fault } from "../../broker";
import type { LogLine } from "../../containers/container-log";
import type { LogEvent, RuntimeName } from "../../events/log-event";
import type { Note } from "../../events/note";
import type { CheckRequest, CheckResult, Verdict } from "../../grader/verdict";
import type { BrokerSetup } from "../../lesson/broker-setup";
import type { FileContent, Files } from "../../lesson/files";
import type { Package } from "../../packages/package";

export type Unsubscribe = () => void;

export type ContainerAction = "start" | "stop" | "kill" | "pause" | "unpause";

/** A broker that can be watched: the one in the page, or that of `warren broker`. */
export interface BrokerFeed {
  /** The first batch describes the present state, from `broker.reset` on. */
  onEvents(listener: (events: LogEvent[]) => void): Unsubscribe;
  /** Each call brings all current notes. */
  onNotes(listener: (notes: Note[]) => void): Unsubscribe;
  /** The management API, as an administrator. */
  manage(request: ManagementRequest): Promise<ManagementResponse>;
  /** These reject where the broker may be out of reach. */
  cutConnection(connection: number): Promise<void> | void;
  restartBroker(): Promise<void> | void;
  inflict(fault: Fault, node: string): Promise<void>;
  /** Absent where the programs are not ours to kill. */
  killProcess?(pid: number): void;
  /** Absent where there is no Docker. */
  containers?: {
    act(name: string, action: ContainerAction): Promise<void>;
    /** The last few lines, and how many there have ever been. */
    log(name: string, most: number): Promise<{ lines: LogLine[]; count: number }>;
  };
}

export interface TerminalListener {
  output(text: string): void;
  /** The command line that is running, or null at the prompt. */
  running(command: string | null): void;
}

/** The machine edits lines and keeps history, so a page only passes keys in and text out. */
export interface TerminalHandle {
  input(keys: string): void;
  resize(columns: number, rows: number): void;
  /** Runs a line as if it were typed at the prompt. `inProject` first goes back to the project's folder. */
  run(command: string, inProject?: boolean): void;
  close(): void;
}

/** By project path; null for a file that was removed. */
export type FileUpdates = Record<string, FileContent | null>;

export interface MachineSetup {
  files: Files;
  broker: BrokerSetup;
  /** Besides those that are built in. */
  packages?: Package[];
}

export interface BrokerSocketListener {
  data(bytes: Uint8Array): void;
  closed(): void;
}

export interface BrokerSocketHandle {
  send(bytes: Uint8Array): void;
  close(): void;
}

/** A learner's machine on the wall clock. */
export interface LiveMachine extends BrokerFeed {
  openTerminal(listener: TerminalListener): TerminalHandle;
  updateFiles(updates: FileUpdates): void;
  /** Changes that programs and the shell made; never an echo of `updateFiles`. */
  onFiles(listener: (updates: FileUpdates) => void): Unsubscribe;
  /** A connection to port 5672, for a program that runs elsewhere. */
  openBrokerSocket(label: string, listener: BrokerSocketListener): BrokerSocketHandle;
  dispose(): void;
}

export type RuntimeStatus =
  { state: "loading" | "ready" } | { state: "unavailable"; reason: string; needsReload?: boolean };

export interface RunRequest {
  files: Files;
  commands: string[];
  packages?: Package[];
  untilSeconds: number;
  seed: number;
}

export interface RunReport {
  terminals: { command: string; stdout: string; stderr: string; exitCode: number | null }[];
  queues: { name: string; ready: number; unacked: number }[];
  notes: Note[];
}

/** The machine's worker and the isolated frame. One serves a whole page. */
export interface Sandbox {
  /** Loads a runtime and keeps a spare process warm. After a failure, calling it again retries. */
  warm(runtime: RuntimeName): Promise<RuntimeStatus>;
  startMachine(setup: MachineSetup): LiveMachine;
  /** Runs on machines of its own, so a live machine goes on undisturbed. Rejects if a runtime is unavailable. */
  check(request: CheckRequest, onResult?: (result: CheckResult) => void, cancel?: AbortSignal): Promise<Verdict>;
  run(request: RunRequest): Promise<RunReport>;
  /** Ends every worker that has run a program, so that the next learner's code meets nothing of this one's. */
  forgetLearner(): Promise<void>;
  /** For whoever has ended the frame's process from outside: its programs are told the reason. */
  replaceFrame(reason: string): Promise<void>;
  dispose(): void;
}
