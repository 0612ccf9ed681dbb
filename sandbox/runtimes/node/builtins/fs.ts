// Callbacks, promises and streams. Each does its work in a later round of the event loop, so that a program that exits
// without waiting loses its write, as it would in Node.

import { OPEN_FLAGS } from "../../files/open-file";
import { requireFunction } from "../errors";
import { running } from "../running";
import { Buffer, toBytes } from "./buffer";
import { Dirent, Stats } from "./fs-entries";
import { optionsOf, type FileOptions } from "./fs-paths";
import { fsSync } from "./fs-sync";
import { unwatchFile, watch, watchFile } from "./fs-watch";
import { readline } from "./readline";
import { stream } from "./stream";

type Operation = (...args: never[]) => unknown;
type Callback = (error: Error | null, ...results: unknown[]) => void;

interface StreamOptions extends FileOptions {
  flags?: string;
  fd?: number;
  autoClose?: boolean;
  start?: number;
  end?: number;
  highWaterMark?: number;
}

interface LifeCycle {
  file: { fd?: number };
  construct: (this: NodeJS.EventEmitter, done: (error?: Error | null) => void) => void;
  destroy: (error: Error | null, done: (error: Error | null) => void) => void;
}

const CHUNK_BYTES = 64 * 1024;

function later(work: () => unknown, callback: Callback): void {
  running().loop.complete(() => {
    let result: unknown;
    try {
      result = work();
    } catch (error) {
      return callback(error as Error);
    }
    return result === undefined ? callback(null) : callback(null, result);
  });
}

function promised<Result>(work: () => Result): Promise<Result> {
  return new Promise((resolve, reject) =>
    later(work, (error, result) => (error ? reject(error) : resolve(result as Result))),
  );
}

function withCallback(operation: Operation): (...args: unknown[]) => void {
  return (...args) => {
    const callback = args.pop() as Callback;
    requireFunction(callback, "cb");
    const bytes = operation === fsSync.readSync || operation === fsSync.writeSync ? [args[1]] : [];
    later(
      () => operation(...(args as never[])),
      (...outcome) => callback(...outcome, ...bytes),
    );
  };
}

function derive(wrap: (operation: Operation) => unknown): Record<string, unknown> {
  const operations = Object.entries(fsSync).filter(([name]) => name !== "existsSync");
  return Object.fromEntries(operations.map(([name, operation]) => [name.replace(/Sync$/, ""), wrap(operation)]));
}

function closeIfOpen(fd = -1): void {
  if (running().openFiles.has(fd)) fsSync.closeSync(fd);
}

/** What both kinds of stream do: open the file first, and close it last. */
function lifeCycle(path: unknown, options: StreamOptions, flags: string): LifeCycle {
  const file = { fd: options.fd };
  return {
    file,
    construct(done) {
      later(
        () => (file.fd ??= fsSync.openSync(path, options.flags ?? flags, options.mode)),
        (error) => {
          done(error);
          if (!error) for (const event of ["open", "ready"]) this.emit(event, file.fd);
        },
      );
    },
    destroy(error, done) {
      if (options.autoClose !== false) closeIfOpen(file.fd);
      done(error);
    },
  };
}

function createReadStream(path: unknown, given?: StreamOptions | BufferEncoding): NodeJS.ReadableStream {
  const options = optionsOf(given);
  const { file, ...hooks } = lifeCycle(path, options, "r");
  const { highWaterMark = CHUNK_BYTES, end = Infinity } = options;
  let position = options.start ?? 0;
  const readChunk = (): Buffer | null => {
    const chunk = Buffer.alloc(Math.min(highWaterMark, end + 1 - position));
    const size = fsSync.readSync(file.fd!, chunk, 0, chunk.length, position);
    position += size;
    return size > 0 ? chunk.subarray(0, size) : null;
  };
  const readable = new stream.Readable({
    ...hooks,
    highWaterMark,
    encoding: options.encoding ?? undefined,
    read: () => later(readChunk, (error, chunk) => (error ? readable.destroy(error) : readable.push(chunk))),
  });
  return Object.assign(readable, { path, close: () => readable.destroy() });
}

function createWriteStream(path: unknown, given?: StreamOptions | BufferEncoding): NodeJS.WritableStream {
  const options = optionsOf(given);
  const { file, ...hooks } = lifeCycle(path, options, "w");
  const writable = new stream.Writable({
    ...hooks,
    defaultEncoding: options.encoding ?? undefined,
    writev(writes, done) {
      const bytes = Buffer.concat(writes.map(({ chunk }) => chunk as Buffer));
      const position = options.start === undefined ? null : options.start + writable.bytesWritten;
      later(() => void (writable.bytesWritten += fsSync.writeSync(file.fd!, bytes, { position })), done);
    },
  }) as InstanceType<typeof stream.Writable> & { bytesWritten: number };
  return Object.assign(writable, { path, bytesWritten: 0, close: (done?: () => void) => writable.end(done) });
}

function fileHandle(fd: number): object {
  const write = (data: unknown, options?: FileOptions): Promise<void> =>
    promised(() => fsSync.writeFileSync(fd, data, options));
  return {
    fd,
    writeFile: write,
    appendFile: write,
    readFile: (options?: FileOptions) => promised(() => fsSync.readFileSync(fd, options)),
    read: (buffer: Buffer, ...rest: unknown[]) =>
      promised(() => ({ bytesRead: fsSync.readSync(fd, buffer, ...rest), buffer })),
    truncate: (size?: number) => promised(() => fsSync.ftruncateSync(fd, size)),
    chmod: (mode: number) => promised(() => fsSync.fchmodSync(fd, mode)),
    utimes: (atime: Date, mtime: Date) => promised(() => fsSync.futimesSync(fd, atime, mtime)),
    write: (buffer: unknown, ...rest: unknown[]) =>
      promised(() => ({ bytesWritten: fsSync.writeSync(fd, buffer, ...rest), buffer })),
    stat: () => promised(() => fsSync.fstatSync(fd)),
    sync: () => promised(() => fsSync.fsyncSync(fd)),
    datasync: () => promised(() => fsSync.fdatasyncSync(fd)),
    close: () => promised(() => closeIfOpen(fd)),
    createReadStream: (options?: StreamOptions) => createReadStream(undefined, { ...options, fd }),
    createWriteStream: (options?: StreamOptions) => createWriteStream(undefined, { ...options, fd }),
    readLines: () => readline.createInterface({ input: createReadStream(undefined, { fd }) }),
  };
}

/** Node refuses data of the wrong type at once, not through the callback. */
function checkingData(operation: Operation): (...args: unknown[]) => void {
  return (...args) => {
    toBytes(args[1]);
    withCallback(operation)(...args);
  };
}

const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1, ...OPEN_FLAGS };

export const fs = {
  ...fsSync,
  ...derive(withCallback),
  writeFile: checkingData(fsSync.writeFileSync),
  appendFile: checkingData(fsSync.appendFileSync),
  close: (fd: number, callback: Callback = () => {}) => later(() => fsSync.closeSync(fd), callback),
  exists: (path: unknown, callback: (exists: boolean) => void) =>
    running().loop.complete(() => callback(fsSync.existsSync(path))),
  constants,
  Dirent,
  Stats,
  watch,
  watchFile,
  unwatchFile,
  createReadStream,
  createWriteStream,
  promises: {
    ...derive(
      (operation) =>
        (...args: never[]) =>
          promised(() => operation(...args)),
    ),
    constants,
    open: (path: unknown, flags?: string, mode?: number) =>
      promised(() => fileHandle(fsSync.openSync(path, flags, mode))),
  },
};
