import type { NetworkStack } from "./network-stack";

export interface Attachment {
  address: string;
  /** In small letters. */
  names: string[];
}

/** A private network, such as Docker makes for a project. Its members find each other by name. */
export class Bridge {
  readonly members = new Map<NetworkStack, Attachment>();
  /** The learner's computer, as members see it. */
  readonly gateway: string;
  private lookUps = 0;

  constructor(
    readonly name: string,
    /** The first two numbers of its addresses, such as `172.18`. */
    readonly prefix: string,
    /** It has no way to or from the learner's computer. */
    readonly internal: boolean,
  ) {
    this.gateway = `${prefix}.0.1`;
  }

  /** The lowest, as Docker gives out. */
  freeAddress(): string {
    const taken = new Set([...this.members.values()].map(({ address }) => address));
    for (let number = 2; ; number++) {
      const address = `${this.prefix}.${number >> 8}.${number & 255}`;
      if (!taken.has(address)) return address;
    }
  }

  /** Replicas share a name, and take turns to come first. */
  addressesOf(name: string): string[] {
    const all = [...this.members.values()].filter(({ names }) => names.includes(name)).map(({ address }) => address);
    const first = all.length > 1 ? this.lookUps++ % all.length : 0;
    return [...all.slice(first), ...all.slice(0, first)];
  }

  memberAt(address: string): NetworkStack | undefined {
    for (const [stack, attachment] of this.members) if (attachment.address === address) return stack;
    return undefined;
  }
}
