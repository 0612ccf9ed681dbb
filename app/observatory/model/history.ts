import type { LogEvent } from "../../../sandbox/events/log-event";
import { reduce } from "../../../sandbox/world/reduce";
import { Traffic } from "./traffic";
import { copyWorld, emptyWorld, type Binding, type Published, type World } from "../../../sandbox/world/world";

export interface HistoryLimits {
  /** A checkpoint is kept before each page of this many events. */
  pageEvents: number;
  pages: number;
  /** Of bodies and headers together. */
  bodyCharacters: number;
}

const LIMITS: HistoryLimits = { pageEvents: 2_000, pages: 30, bodyCharacters: 24_000_000 };

interface Page {
  before: World;
  events: LogEvent[];
  bodyCharacters: number;
}

/**
 * The latest events, and the world after any of them. A position counts events from the very first, so it keeps its
 * meaning when the oldest page is forgotten.
 */
export class History {
  /** The world at `end`. */
  readonly present = emptyWorld();
  readonly traffic = new Traffic();
  start = 0;
  end = 0;
  private readonly pages: Page[] = [];
  private readonly publishedAt = new Map<number, number>();
  private readonly unbound = new WeakMap<LogEvent, Binding | undefined>();

  constructor(private readonly limits = LIMITS) {}

  append(event: LogEvent): void {
    if (this.end % this.limits.pageEvents === 0) this.turnPage();
    const page = this.pages.at(-1)!;
    page.events.push(event);
    if (event.type === "message.published") {
      this.publishedAt.set(event.message, this.end);
      const { headers } = event.properties;
      page.bodyCharacters += event.body.length + (headers ? JSON.stringify(headers).length : 0);
    }
    if (event.type === "binding.removed") this.unbound.set(event, this.present.bindings.get(event.binding));
    this.end++;
    reduce(this.present, event, this.findMessage);
    this.traffic.count(event, this.present);
  }

  eventAt(position: number): LogEvent | undefined {
    const { pageEvents } = this.limits;
    return this.pages[Math.floor((position - this.start) / pageEvents)]?.events[position % pageEvents];
  }

  /** A world of the caller's own, after the events before `position`. */
  worldAt(position: number): World {
    const { pageEvents } = this.limits;
    const index = Math.min(Math.floor((position - this.start) / pageEvents), this.pages.length - 1);
    const page = this.pages[index];
    if (!page) return emptyWorld();
    const world = copyWorld(page.before);
    for (const event of page.events.slice(0, position - this.start - index * pageEvents)) {
      reduce(world, event, this.findMessage);
    }
    return world;
  }

  /** The event names a removed binding only by its number. */
  unboundAt(position: number): Binding | undefined {
    return this.unbound.get(this.eventAt(position)!);
  }

  positionOf(message: number): number | undefined {
    return this.publishedAt.get(message);
  }

  readonly findMessage = (message: number): Published | undefined => {
    const position = this.publishedAt.get(message);
    const event = position === undefined ? undefined : this.eventAt(position);
    return event?.type === "message.published" ? event : undefined;
  };

  private turnPage(): void {
    const isOverfull = (): boolean =>
      this.pages.length >= this.limits.pages ||
      this.pages.reduce((sum, page) => sum + page.bodyCharacters, 0) > this.limits.bodyCharacters;
    while (isOverfull()) {
      for (const event of this.pages.shift()!.events) {
        const isIndexed = event.type === "message.published" && this.publishedAt.get(event.message) === this.start;
        if (isIndexed) this.publishedAt.delete(event.message);
        this.start++;
      }
    }
    this.pages.push({ before: copyWorld(this.present), events: [], bodyCharacters: 0 });
  }
}
