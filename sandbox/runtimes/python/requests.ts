// What Python asks of the runtime because its C library has no call for it. `_warren/files.py` is the other side.

import { FileError } from "../../kernel/files/errors";
import { rangeOf } from "../files/c-locks";
import type { LockRequest, OpenFile } from "../files/open-file";
import type { ProcessLink } from "../process-link";
import type { FileStream } from "./files/emscripten-files";
import type { Descriptor } from "./files/file-driver";
import type { Interpreter } from "./interpreter";
import { KEY_DERIVATION } from "./key-derivation";

type LockArguments = [fd: number, mode: LockRequest["mode"], range?: [whence: number, start: number, length: number]];
type Requests = Record<string, (...args: never[]) => unknown>;

export function requestsOf({ module, files, localTimes }: Interpreter, link: ProcessLink): Requests {
  const streamOf = (fd: number): FileStream => module.FS.streams[fd] ?? refuse();
  const lockOf = (...[fd, mode, range]: LockArguments): [OpenFile | undefined, LockRequest] => {
    const stream = streamOf(fd);
    const file = stream.file && Object.assign(stream.file, { position: stream.position });
    return [file, { mode, range: file && range && rangeOf(file, ...range) }];
  };
  return {
    ...KEY_DERIVATION,
    lock(...args: LockArguments) {
      const [file, request] = lockOf(...args);
      file?.lock(request);
    },
    /** If it is not, the process is woken when that may have changed. */
    is_free(...args: LockArguments) {
      const [file, request] = lockOf(...args);
      if (!file?.obstacleTo(request)) return true;
      file.watch();
      return false;
    },
    link: (from: string, to: string) => link.files.hardLink(files!.absolute(from), files!.absolute(to)),
    /** Null for a descriptor that is not one of the machine's files. */
    child_stream(fd: number) {
      const stream = streamOf(fd);
      if (!stream.file) return null;
      const shared = Object.assign(stream.file, { position: stream.position }).shareWithChild();
      stream.flags = stream.file.flags;
      return shared;
    },
    describe_files: (fds: number[]) => files!.descriptors().filter((each) => "fd" in each && fds.includes(each.fd)),
    adopt_files: (described: Descriptor[]) => files!.adopt(described),
    next_child_pid: () => link.pids.nextChild(),
    has_process: (pid: number) => link.pids.has(pid),
    time_zone: (tz: string | null) => localTimes.setZone(tz ?? undefined, link.peek()),
  };
}

/** Takes `[name, ...arguments]`, and gives `{ result }` or `{ error }`. */
export function answer(requests: Requests, request: string): object {
  const [name, ...args] = JSON.parse(request) as [string, ...never[]];
  try {
    return { result: requests[name]!(...args) };
  } catch (error) {
    if (error instanceof FileError) return { error: error.code };
    throw error;
  }
}

function refuse(): never {
  throw new FileError("EBADF");
}
