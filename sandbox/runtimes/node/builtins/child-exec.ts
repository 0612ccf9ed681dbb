import { codedError } from "../errors";
import { running } from "../running";
import { Buffer } from "./buffer";
import { ChildProcess, fork, readArguments, spawn, type SpawnOptions } from "./child-process";
import { PROMISIFY } from "./timers";

type Output = string | Buffer;
type Callback = (error: Error | null, stdout: Output, stderr: Output) => void;
type Exec = (file: unknown, ...rest: unknown[]) => ChildProcess;

interface ExecOptions extends SpawnOptions {
  encoding?: BufferEncoding | "buffer" | null;
  maxBuffer?: number;
}

const MAX_BUFFER_BYTES = 1024 * 1024;

function execFile(given: unknown, ...rest: unknown[]): ChildProcess {
  const [file, args, options] = readArguments<ExecOptions>(given, rest);
  const { encoding = "utf8", maxBuffer = MAX_BUFFER_BYTES, killSignal } = options;
  const callback = rest.find((arg) => typeof arg === "function") as Callback | undefined;
  const child = spawn(file, args, { ...options, stdio: "pipe" });
  const cmd = [file, ...args].join(" ");
  let failure: Error | undefined;

  const collect = (name: "stdout" | "stderr"): (() => Output) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const pipe = child[name]!;
    if (encoding && encoding !== "buffer") pipe.setEncoding(encoding);
    pipe.on("data", (data: Output) => {
      const chunk = typeof data === "string" ? Buffer.from(data, pipe.readableEncoding!) : data;
      chunks.push(chunk);
      if ((size += chunk.length) <= maxBuffer) return;
      const message = `${name} maxBuffer length exceeded`;
      failure ??= codedError("ERR_CHILD_PROCESS_STDIO_MAXBUFFER", message, {}, RangeError);
      pipe.destroy();
      child.kill(killSignal);
    });
    return () => {
      const bytes = Buffer.concat(chunks).subarray(0, maxBuffer);
      return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
    };
  };
  const [stdout, stderr] = [collect("stdout"), collect("stderr")];
  child.on("error", (error: Error) => (failure ??= error));
  child.on("close", (code: number | null, signal: string | null) => {
    const details = { code, killed: child.killed, signal };
    if (code !== 0) failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${String(stderr())}`), details);
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout(), stderr());
  });
  return child;
}

function exec(command: unknown, ...rest: unknown[]): ChildProcess {
  const [, , options] = readArguments<ExecOptions>(command, rest);
  return execFile(command, { ...options, shell: options.shell || true }, rest.at(-1));
}

function withPromise(run: Exec): Exec {
  const promised = (file: unknown, ...rest: unknown[]): Promise<object> => {
    let child: ChildProcess | undefined;
    const promise = new Promise<object>((resolve, reject) => {
      const done: Callback = (error, stdout, stderr) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
      child = run(file, ...rest, done);
    });
    return Object.assign(promise, { child });
  };
  return Object.assign(run, { [PROMISIFY]: promised });
}

/** No other process can run while a synchronous call waits. */
function refuse(name: string): () => never {
  return () => {
    throw running().unsupported(`child_process.${name}Sync`, `Use ${name}, which does not block.`);
  };
}

export const childProcess = {
  ChildProcess,
  spawn,
  fork,
  exec: withPromise(exec),
  execFile: withPromise(execFile),
  execSync: refuse("exec"),
  execFileSync: refuse("execFile"),
  spawnSync: refuse("spawn"),
};
