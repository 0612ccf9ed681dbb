import type { Function as FunctionNode } from "unbash";
import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** What a shell remembers between commands. A subshell works on a copy. */
export class Scope {
  name = "bash";
  args: string[] = [];
  status = 0;
  interactive = false;
  options = { errexit: false, nounset: false, pipefail: false, xtrace: false, allexport: false };
  functions = new Map<string, FunctionNode>();
  lastBackgroundPid: number | undefined;
  /** The values that `local` has hidden in the function that is running. */
  hidden: Map<string, string | undefined> | undefined;
  private values: Map<string, string>;
  private exported: Set<string>;

  constructor(
    public cwd: string,
    env: Record<string, string>,
  ) {
    this.values = new Map(Object.entries({ ...env, PWD: cwd }));
    this.exported = new Set(this.values.keys());
  }

  get(name: string): string | undefined {
    return this.values.get(name);
  }

  /** `undefined` unsets. */
  set(name: string, value: string | undefined): void {
    if (value === undefined) {
      this.values.delete(name);
      this.exported.delete(name);
      return;
    }
    if (value.length > SHELL_LIMITS.textLength) throw new ShellError(`${name}: the value is too long`);
    this.values.set(name, value);
    if (this.options.allexport) this.exported.add(name);
  }

  export(name: string): void {
    this.exported.add(name);
  }

  environment(): Record<string, string> {
    return Object.fromEntries([...this.values].filter(([name]) => this.exported.has(name)));
  }

  /** Sets and exports a variable until the returned function is called. */
  override(name: string, value: string): () => void {
    const [oldValue, wasExported] = [this.get(name), this.exported.has(name)];
    this.set(name, value);
    this.export(name);
    return () => {
      this.set(name, oldValue);
      if (!wasExported) this.exported.delete(name);
    };
  }

  fork(): Scope {
    return Object.assign(new Scope(this.cwd, {}), this, {
      interactive: false,
      options: { ...this.options },
      functions: new Map(this.functions),
      hidden: this.hidden && new Map(this.hidden),
      values: new Map(this.values),
      exported: new Set(this.exported),
    });
  }
}
