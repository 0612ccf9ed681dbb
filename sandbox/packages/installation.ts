import type { RuntimeName } from "../events/log-event";
import { BUILT_IN_PACKAGES, withRequirements, type Package } from "./package";

const keyOf = ({ runtime, name }: Pick<Package, "runtime" | "name">): string => `${runtime} ${name}`;

/** Which packages one host has installed. Their files stay in their bundles, so installing copies nothing. */
export class Installation {
  private readonly installed = new Map<string, Package>();

  /** Starts with nothing installed. `available` is all that the machine could install, the preferred version first. */
  constructor(readonly available: Package[]) {}

  /** The learner's own computer, which has the preferred version of everything from the start. */
  static complete(offered: Package[] = []): Installation {
    const installation = new Installation([...offered, ...BUILT_IN_PACKAGES]);
    for (const each of installation.available) installation.addIfAbsent(each);
    return installation;
  }

  /** With the same packages available, and none installed: what a fresh image has. */
  emptied(): Installation {
    return new Installation(this.available);
  }

  copy(): Installation {
    const copy = this.emptied();
    copy.addAllOf(this);
    return copy;
  }

  addAllOf(other: Installation, runtime?: RuntimeName): void {
    for (const each of other.list(runtime)) this.installed.set(keyOf(each), each);
  }

  list(runtime?: RuntimeName): Package[] {
    return [...this.installed.values()].filter((each) => runtime === undefined || each.runtime === runtime);
  }

  find(runtime: RuntimeName, name: string): Package | undefined {
    return this.installed.get(keyOf({ runtime, name }));
  }

  /** The installed package that has this console script. */
  providerOf(command: string): Package | undefined {
    return this.list().find(({ commands = {} }) => Object.hasOwn(commands, command));
  }

  /** Replaces any other version of it. What it needs is not installed with it. */
  add(added: Package): void {
    this.installed.set(keyOf(added), added);
  }

  addIfAbsent(added: Package): void {
    if (!this.installed.has(keyOf(added))) this.add(added);
  }

  remove(removed: Package): void {
    this.installed.delete(keyOf(removed));
  }

  /** What a launch names: the installed packages, and after them the other versions that some of those need. */
  forLaunch(runtime: RuntimeName): Package[] {
    const installed = this.list(runtime);
    const isOtherVersion = (each: Package): boolean => this.installed.has(keyOf(each));
    return withRequirements(installed, [...installed, ...this.available.filter(isOtherVersion)]);
  }
}
