// What Emscripten's C library leaves out or gets wrong: locks, shared maps, the umask, and waiting for a claim.

import { MustClaim } from "../../files/claimed";
import { controlLock, isLockCommand } from "../../files/c-locks";
import { RETRY, retryingCall } from "../../wasm-shims";
import type { Emscripten, Pointer } from "../emscripten";
import { suspendable, suspending } from "../jspi";
import type { SystemCall } from "./emscripten-files";
import { errnoOf } from "./nodes";
import type { FileDriver } from "./file-driver";

/** The calls that may need a claim, and how many arguments each takes. */
const CLAIMING = { openat: 4, mkdirat: 3, mknodat: 4, symlinkat: 3, renameat: 4, unlinkat: 3, rmdir: 1, fcntl64: 3 };
const X_SLEEP_WORD = 15;

interface Owner {
  module: Emscripten;
  /** Absent while the build makes the snapshot. */
  files?: FileDriver;
}

export function replaceFileCalls(imports: object, owner: Owner): void {
  const calls = imports as Record<"__syscall_fcntl64" | "_munmap_js" | "_msync_js" | (string & {}), SystemCall>;
  const replace = (name: string, call: unknown): void =>
    void (calls[name] = Object.assign(call as SystemCall, { sig: calls[name]!.sig }));
  const { __syscall_fcntl64: fcntl, _munmap_js: munmap, _msync_js: msync } = calls;

  replace("__syscall_fcntl64", (fd: number, command: number, args: Pointer) => {
    const stream = owner.module.FS.streams[fd];
    if (!stream?.file || !isLockCommand(command)) return fcntl(fd, command, args);
    stream.file.position = stream.position;
    controlLock(stream.file, command, new DataView(owner.module.HEAPU8.buffer, owner.module.HEAPU32[args / 4]));
    return 0;
  });
  replace("_munmap_js", (address: Pointer, ...rest: number[]) => {
    const program = owner.files?.program;
    const mapping = program?.nodes.maps.get(address);
    if (mapping) program!.link.files.mappings.remove(mapping);
    return program?.nodes.maps.delete(address) ? 0 : munmap(address, ...rest);
  });
  replace("_msync_js", (address: Pointer, ...rest: number[]) => {
    const program = owner.files?.program;
    program?.link.files.mappings.store();
    return program ? 0 : msync(address, ...rest);
  });
  replace("__syscall_umask_js", (mask: number) => {
    const files = owner.files?.program?.link.files ?? { umask: 0o022 };
    const before = files.umask;
    files.umask = mask & 0o777;
    return before;
  });

  for (const [name, arity] of Object.entries(CLAIMING)) {
    const call = calls[`__syscall_${name}`]!;
    const attempt = (...args: number[]): number => {
      try {
        return call(...args);
      } catch (error) {
        return -errnoOf(owner.module, error);
      }
    };
    replace(`__syscall_${name}`, claiming(owner, arity, attempt));
  }
}

/** A function for WebAssembly that waits for the claims which `call` lacks, and then tries it again. */
export function claiming(owner: Owner, arity: number, call: (...args: number[]) => number): unknown {
  let wanted: string[] = [];
  const attempt = (...args: number[]): number => {
    try {
      return call(...args);
    } catch (error) {
      if (!(error instanceof MustClaim)) throw error;
      wanted = error.claims;
      return RETRY;
    }
  };
  return retryingCall(
    arity,
    attempt,
    suspending(() => owner.files!.program!.link.claim(wanted)),
  );
}

/** SQLite waits for a lock by sleeping, which must let its holder run. `sleep` gives the Python function that does. */
export function sqliteSleep(module: Emscripten, sleep: () => Pointer): unknown {
  return suspending(async (_: Pointer, microseconds: number) => {
    const state = module._PyGILState_Ensure();
    const duration = module._PyLong_FromLong(microseconds);
    await suspendable(module._PyObject_CallOneArg)(sleep(), duration);
    module._Py_DecRef(duration);
    module._PyGILState_Release(state);
    return microseconds;
  });
}

export function setSqliteSleep(module: Emscripten, sleep: Pointer): void {
  module.HEAPU32[module._sqlite3_vfs_find(0) / 4 + X_SLEEP_WORD] = sleep;
}
