import type { Signal } from "../../../events/values";
import { SIGNAL_NAMES, SIGNALS } from "../../../kernel/signals";
import { NODE_VERSION } from "../command-line";
import { codedError, invalidArgument, ProgramEnded, requireFunction } from "../errors";
import type { Program } from "../program";
import { running } from "../running";
import { EventEmitter } from "./events";
import { attempt, systemError } from "./fs-errors";
import { absolute, modeOf } from "./fs-paths";
import { fsSync } from "./fs-sync";
import { os } from "./os";
import { uptimeMs } from "./perf-hooks";
import { createOutput } from "./stdio";
import { util } from "./util";

const EXEC_PATH = "/usr/local/bin/node";
const MEBIBYTE = 1024 * 1024;

function nanoseconds(): bigint {
  return BigInt(Math.round((uptimeMs() + 1000) * 1e6));
}

function hrtime([seconds, nanos] = [0, 0]): [number, number] {
  const elapsed = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(nanos);
  return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
}

export function signalNamed(signal: string | number): Signal {
  const name = SIGNAL_NAMES.find((known) => known === signal || SIGNALS[known] === signal);
  if (name) return name;
  if (/^SIG(STOP|CONT|TSTP)$/.test(String(signal))) throw running().unsupported(`The signal ${signal}`);
  throw codedError("ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`, {}, TypeError);
}

/** Its functions are properties, since programs import them by name. */
export class Process extends EventEmitter {
  readonly title = "node";
  readonly version = NODE_VERSION;
  readonly versions = { node: NODE_VERSION.slice(1) };
  readonly features = { inspector: false, tls: true, typescript: "transform", require_module: true };
  readonly config = { variables: {} };
  readonly release = { name: "node" };
  readonly platform = "linux";
  readonly arch = "x64";
  readonly argv0 = "node";
  readonly execPath = EXEC_PATH;
  readonly argv = [EXEC_PATH];
  readonly execArgv: string[] = [];
  readonly pid: number;
  readonly ppid: number;
  readonly env: Record<string, string | undefined>;
  exitCode: number | string | undefined;

  readonly #outputs: Partial<Record<"stdout" | "stderr", NodeJS.WritableStream>> = {};

  constructor({ launch }: Program) {
    super();
    this.pid = launch.pid;
    this.ppid = launch.parentPid;
    this.env = new Proxy({ ...launch.env }, { set: (env, name, value) => Reflect.set(env, name, String(value)) });
  }

  get stdin(): NodeJS.ReadableStream {
    return running().stdin.stream;
  }

  get stdout(): NodeJS.WritableStream {
    return (this.#outputs.stdout ??= createOutput(running(), "stdout"));
  }

  get stderr(): NodeJS.WritableStream {
    return (this.#outputs.stderr ??= createOutput(running(), "stderr"));
  }

  /** For `console`, which goes through the stream only if the program has replaced its `write`. */
  print(name: "stdout" | "stderr", text: string): void {
    const output = this.#outputs[name];
    if (output && Object.hasOwn(output, "write")) output.write(text);
    else running().write(name, text);
  }

  getuid = (): number => os.userInfo().uid;
  geteuid = this.getuid;
  getgid = (): number => os.userInfo().gid;
  getegid = this.getgid;
  getBuiltinModule = (name: string): unknown => running().modules.builtin(name);
  cwd = (): string => running().cwd;
  uptime = (): number => uptimeMs() / 1000;
  hrtime = Object.assign(hrtime.bind(null), { bigint: nanoseconds });
  // A worker cannot measure these, and a check must see the same each time.
  memoryUsage = (): object => ({ rss: 48 * MEBIBYTE, heapTotal: 8 * MEBIBYTE, heapUsed: 6 * MEBIBYTE, external: 0 });
  cpuUsage = (): object => ({ user: 0, system: 0 });

  nextTick = (callback: (...args: unknown[]) => void, ...args: unknown[]): void => {
    requireFunction(callback);
    running().loop.nextTick(() => callback(...args));
  };

  exit = (code?: number | string | null): never => {
    if (code != null && (typeof code === "object" || !Number.isInteger(Number(code)))) {
      throw invalidArgument('"code"', "of type number", code);
    }
    this.exitCode = code ?? this.exitCode;
    running().exit();
    throw new ProgramEnded();
  };

  abort = (): never => {
    running().end(128 + SIGNALS.SIGABRT, undefined, "SIGABRT");
    throw new ProgramEnded();
  };

  kill = (pid: number, signal: string | number = "SIGTERM"): true => {
    const program = running();
    if (!Number.isInteger(Number(pid))) throw invalidArgument('"pid"', "of type number", pid);
    const name = signal === 0 ? undefined : signalNamed(signal);
    // A detached child leads a group, which its negated id names.
    const target = Math.abs(pid) || this.pid;
    if (!program.link.pids.has(target)) throw codedError("ESRCH", "kill ESRCH", { errno: -3, syscall: "kill" });
    if (!name) return true;
    if (target !== this.pid) program.emit({ type: "kill", pid: target, signal: name });
    else if (name !== "SIGKILL" && this.listenerCount(name) > 0) program.loop.complete(() => program.onSignal(name));
    else program.onSignal(name);
    if (program.ended) throw new ProgramEnded();
    return true;
  };

  chdir = (folder: string): void => {
    const program = running();
    const { inode, path } = attempt("chdir", () => program.files.existing(absolute(folder)), program.cwd, folder);
    if (inode.kind !== "folder") throw systemError("ENOTDIR", "chdir", program.cwd, folder);
    program.cwd = path;
  };

  umask = (mask?: number | string): number => {
    const { files } = running();
    const before = files.umask;
    files.umask = modeOf(mask) ?? before;
    return before;
  };

  loadEnvFile = (path = ".env"): void => {
    const variables = util.parseEnv(String(fsSync.readFileSync(path)));
    for (const [name, value] of Object.entries(variables)) this.env[name] ??= value;
  };

  emitWarning = (warning: string | Error, type?: unknown): void => {
    const name = (typeof type === "string" ? type : (type as { type?: string } | undefined)?.type) ?? "Warning";
    const error = typeof warning === "string" ? Object.assign(new Error(warning), { name }) : warning;
    this.nextTick(() => {
      running().write("stderr", `(node:${this.pid}) ${String(error)}\n`);
      this.emit("warning", error);
    });
  };
}

Object.defineProperty(Process.prototype, Symbol.toStringTag, { value: "process" });
