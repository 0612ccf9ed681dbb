import type { Program } from "./program";

let current: Program;

/** Built-in modules are loaded once for each worker, and keep a program's state here. */
export function running(): Program {
  return current;
}

export function setRunning(program: Program): void {
  current = program;
}

/** A built-in module's state, made afresh for each program that uses it. */
export function perProgram<State>(create: () => State): () => State {
  const states = new WeakMap<Program, State>();
  return () => {
    if (!states.has(current)) states.set(current, create());
    return states.get(current)!;
  };
}
