// Python's threads take turns on the worker's one thread. Each has a WebAssembly stack that JSPI suspends, a C stack,
// and a thread state of CPython's. `_warren/machine.py` decides which of them runs.

import type { SourceLocation } from "../../events/values";
import { callingLine } from "./calling-line";
import type { Emscripten, Pointer } from "./emscripten";
import { suspendable } from "./jspi";

/** Recursion through C must meet Python's limit, which a program can catch, before it meets the browser's. */
export const STACK_BYTES = 300 * 1024;
/** Frames grow once the browser has optimised the interpreter, and its limit would end all threads, not just one. */
const THREAD_STACK_BYTES = 160 * 1024;

/** Callables of `_warren.threads`. */
interface ThreadLife {
  run: Pointer;
  /** Returns the thread that runs next. */
  leave: Pointer;
}

/** The threads of one program. When it ends they are dropped where they stand, and run nothing more. */
export class Threads {
  /** Rejects with the first throw in any thread, which is how every program ends. */
  readonly ended: Promise<never>;
  private fail!: (thrown: unknown) => void;
  private readonly parked = new Map<number, () => void>();
  /** By thread state, the line that started the thread. */
  private readonly origins = new Map<Pointer, SourceLocation | undefined>();
  /** The one that runs, if there has been a switch. */
  private current: number | undefined;

  constructor(
    private readonly module: Emscripten,
    private readonly life: ThreadLife,
  ) {
    this.ended = new Promise((_, reject) => (this.fail = reject));
  }

  /** Makes a thread on the given C stack. It starts at the first switch to it. */
  add(thread: number, stack: Pointer, bytes: number): void {
    const origin = this.responsibleLine();
    this.parked.set(thread, () => void this.live(stack, (stack + bytes) & ~15, origin).catch(this.fail));
  }

  /** A library's own thread, such as the one in which pika looks up a host, acts for the line that started it. */
  responsibleLine(): SourceLocation | undefined {
    return callingLine(this.module) ?? this.origins.get(this.module._PyThreadState_Get());
  }

  /** Names the thread too, unless it is the main one, so that a check can see who shares a connection. */
  writingLine(): SourceLocation | undefined {
    const source = callingLine(this.module);
    const isMain = this.current === undefined || !this.origins.has(this.module._PyThreadState_Get());
    return isMain || !source ? source : { ...source, thread: this.current };
  }

  /** Resolves when another thread switches back. */
  switch(from: number, to: number): Promise<void> {
    const { module } = this;
    const [position, state] = [module.stackSave(), module._PyThreadState_Get()];
    const [high, low] = [module._emscripten_stack_get_base(), module._emscripten_stack_get_end()];
    // Not at once: the calling stack is suspended only when this returns.
    void Promise.resolve(to)
      .then((thread) => this.resume(thread))
      .catch(this.fail);
    return new Promise((resolve) => {
      this.parked.set(from, () => {
        module._emscripten_stack_set_limits(high, low);
        module.stackRestore(position);
        module._PyThreadState_Swap(state);
        resolve();
      });
    });
  }

  private resume(thread: number): void {
    const resume = this.parked.get(thread)!;
    this.parked.delete(thread);
    this.current = thread;
    resume();
  }

  private async live(low: Pointer, high: Pointer, origin: SourceLocation | undefined): Promise<void> {
    const { module } = this;
    module._emscripten_stack_set_limits(high, low);
    module.stackRestore(high);
    const state = module._PyThreadState_New(module._PyInterpreterState_Main());
    this.origins.set(state, origin);
    module._PyThreadState_Swap(state);
    module._PyUnstable_ThreadState_SetStackProtection(state, high - THREAD_STACK_BYTES, THREAD_STACK_BYTES);

    const call = suspendable(module._PyObject_CallNoArgs);
    await call(this.life.run);
    // Drops the thread's locals, whose finalizers may block.
    await suspendable(module._PyThreadState_Clear)(state);
    const next = module._PyLong_AsInt(await call(this.life.leave));
    module._PyThreadState_Clear(state);
    module._PyThreadState_DeleteCurrent();
    this.origins.delete(state);
    this.resume(next);
  }
}
