import { type FieldTable } from "../../amqp/field-table";
import type { ExchangeType } from "../../events/broker-events";
import type { Message } from "../message";
import { ConsistentHashRouter } from "./consistent-hash";
import type { Binding } from "./exchange";
import { type ComparableHeaders, comparableHeaders, headersMatcher } from "./headers-match";
import { TopicTrie } from "./topic-trie";

/** One exchange's bindings, indexed for its type. */
export interface Router {
  add(binding: Binding): void;
  remove(binding: Binding): void;
  /** A binding that matches several of the message's keys is listed for each. */
  match(message: Message): Binding[];
}

abstract class KeyRouter {
  protected abstract matchKey(key: string, into: Binding[]): void;

  match({ routingKey, extraKeys }: Message): Binding[] {
    const matches: Binding[] = [];
    this.matchKey(routingKey, matches);
    for (const key of extraKeys) this.matchKey(key, matches);
    return matches;
  }
}

class DirectRouter extends KeyRouter implements Router {
  private readonly byKey = new Map<string, Set<Binding>>();

  add(binding: Binding): void {
    this.byKey.set(binding.key, (this.byKey.get(binding.key) ?? new Set<Binding>()).add(binding));
  }

  remove(binding: Binding): void {
    const bindings = this.byKey.get(binding.key)!;
    bindings.delete(binding);
    if (bindings.size === 0) this.byKey.delete(binding.key);
  }

  protected matchKey(key: string, into: Binding[]): void {
    for (const binding of this.byKey.get(key) ?? []) into.push(binding);
  }
}

class TopicRouter extends KeyRouter implements Router {
  private readonly trie = new TopicTrie<Binding>();

  add(binding: Binding): void {
    this.trie.add(binding.key, binding);
  }

  remove(binding: Binding): void {
    this.trie.remove(binding.key, binding);
  }

  protected matchKey(key: string, into: Binding[]): void {
    this.trie.match(key, into);
  }
}

class FanoutRouter implements Router {
  private readonly bindings = new Set<Binding>();

  add(binding: Binding): void {
    this.bindings.add(binding);
  }

  remove(binding: Binding): void {
    this.bindings.delete(binding);
  }

  match(): Binding[] {
    return [...this.bindings];
  }
}

class HeadersRouter implements Router {
  private readonly matchers = new Map<Binding, (headers: ComparableHeaders) => boolean>();

  add(binding: Binding): void {
    this.matchers.set(binding, headersMatcher(binding.arguments));
  }

  remove(binding: Binding): void {
    this.matchers.delete(binding);
  }

  match(message: Message): Binding[] {
    const headers = comparableHeaders(message.properties.decode().headers);
    const matches: Binding[] = [];
    for (const [binding, accepts] of this.matchers) if (accepts(headers)) matches.push(binding);
    return matches;
  }
}

export const ROUTERS: Record<ExchangeType, new (args: FieldTable) => Router> = {
  direct: DirectRouter,
  fanout: FanoutRouter,
  topic: TopicRouter,
  headers: HeadersRouter,
  "x-consistent-hash": ConsistentHashRouter,
};
