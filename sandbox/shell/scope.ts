import type { Function as FunctionNode } from "unbash";
import type { Job } from "../kernel/streams";
import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";
import { ShellArray } from "./shell-array";
import { Traps } from "./traps";

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
/** What `$$` gives in every shell. */
export const OWN_PID = "100";

export interface Variable {
  readonly value?: string | ShellArray;
  readonly exported?: boolean;
  readonly readOnly?: boolean;
}

/** `a[i]` is the name `a` and the subscript `i`. */
export function splitSubscript(text: string): [name: string, subscript?: string] {
  const [, name = text, subscript] = /^(\w+)\[(.+)\]$/s.exec(text) ?? [];
  return [name, subscript];
}

function copyOf(variable: Variable): Variable {
  return variable.value instanceof ShellArray ? { ...variable, value: variable.value.copy() } : variable;
}

/** What a shell remembers between commands. A subshell works on a copy. */
export class Scope {
  name = "bash";
  args: string[] = [];
  status = 0;
  interactive = false;
  options = { errexit: false, errtrace: false, nounset: false, pipefail: false, xtrace: false, allexport: false };
  functions = new Map<string, FunctionNode>();
  traps = new Traps();
  lastBackgroundPid: number | undefined;
  /** The variables that `local` has hidden in the function that is running. */
  hidden: Map<string, Variable> | undefined;
  /** The shell that `$$` means. A subshell shares it with the shell that it was copied from. */
  readonly leader: Scope = this;
  /** Reaches the commands that this shell is running. */
  signal: Job["signal"] = () => {};
  private variables: Map<string, Variable>;

  constructor(
    public cwd: string,
    env: Record<string, string>,
  ) {
    const entries = Object.entries({ ...env, PWD: cwd });
    this.variables = new Map(entries.map(([name, value]) => [name, { value, exported: true }]));
  }

  variable(name: string): Variable {
    return this.variables.get(name) ?? {};
  }

  /** Puts back what `variable` gave, or changes a variable's attributes. It does not mind `readonly`. */
  replace(name: string, variable: Variable): void {
    this.variables.set(name, variable);
  }

  /** Of an array, element 0. */
  get(name: string): string | undefined {
    const { value } = this.variable(name);
    return value instanceof ShellArray ? value.get("0") : value;
  }

  /** `undefined` unsets. */
  set(name: string, value: string | ShellArray | undefined): void {
    const old = this.writable(name);
    if (value === undefined) return void this.variables.delete(name);
    if (typeof value === "string") {
      if (value.length > SHELL_LIMITS.textLength) throw new ShellError(`${name}: the value is too long`);
      if (old.value instanceof ShellArray) return old.value.set("0", value);
    }
    this.variables.set(name, { value, exported: old.exported || this.options.allexport });
  }

  writable(name: string): Variable {
    const variable = this.variable(name);
    if (variable.readOnly) throw new ShellError(`${name}: readonly variable`);
    return variable;
  }

  /** Any variable, seen as an array. */
  elements(name: string): ShellArray {
    const { value } = this.variable(name);
    return value instanceof ShellArray ? value : ShellArray.of(value === undefined ? [] : [value]);
  }

  /** Makes the variable an array if it is none, and gives that to be changed. */
  array(name: string): ShellArray {
    const value = this.elements(name);
    this.replace(name, { ...this.variable(name), value });
    return value;
  }

  environment(): Record<string, string> {
    return Object.fromEntries(
      [...this.variables].flatMap(([name, { value, exported }]) =>
        exported && typeof value === "string" ? [[name, value]] : [],
      ),
    );
  }

  /** Sets and exports a variable until the returned function is called. */
  override(name: string, value: string): () => void {
    const old = this.variable(name);
    this.replace(name, { value, exported: true });
    return () => this.replace(name, old);
  }

  fork(): Scope {
    const copied = (variables: Map<string, Variable>): Map<string, Variable> =>
      new Map([...variables].map(([name, variable]) => [name, copyOf(variable)]));
    return Object.assign(new Scope(this.cwd, {}), this, {
      interactive: false,
      options: { ...this.options },
      functions: new Map(this.functions),
      traps: this.traps.inherited(this.options.errtrace),
      hidden: this.hidden && copied(this.hidden),
      variables: copied(this.variables),
    });
  }
}
