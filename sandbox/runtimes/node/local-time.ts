// Makes `Date` and `Intl` follow the program's `TZ`, and never the browser's zone.

import { momentOf, timeZoneOf, UTC, type TimeZone } from "../time-zone";
import { running } from "./running";

const BrowserDate = Date;
const { DateTimeFormat } = Intl;
const FIELDS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"];
/** These say their zone, or are ISO dates with no time, which mean UTC. */
const HAS_ZONE = /\d:\d\d(:\d\d(\.\d+)?)?\s*(z|[+-]\d\d:?(\d\d)?)\b|\b(gmt|utc?|[ecmp][sd]t)\b|^\d{4}(-\d\d){0,2}$/i;

type Method = (this: Date, ...args: unknown[]) => number;

let cached: { tz: string | undefined; zone: TimeZone } = { tz: undefined, zone: UTC };

function zone(): TimeZone {
  const tz = running().process.env["TZ"];
  if (tz !== cached.tz) cached = { tz, zone: timeZoneOf(tz) };
  return cached.zone;
}

/** A date whose UTC fields are the local fields of this one. */
function shifted(date: Date): Date {
  const timeMs = date.getTime();
  return new BrowserDate(Number.isNaN(timeMs) ? NaN : timeMs + zone().at(timeMs).offsetMs);
}

function parse(text: string): number {
  if (HAS_ZONE.test(text.trim())) return browserParse(text);
  return momentOf(zone(), browserParse(/\dT\d/i.test(text) ? `${text}Z` : `${text} UTC`));
}
const browserParse = BrowserDate.parse;

/** What to give the browser's `Date` in place of these arguments. */
export function localArguments(args: unknown[]): unknown[] {
  if (args.length > 1) return [momentOf(zone(), BrowserDate.UTC(...(args as [number])))];
  return typeof args[0] === "string" ? [parse(args[0])] : args;
}

function withZone(options: Intl.DateTimeFormatOptions | undefined, timeMs: number): Intl.DateTimeFormatOptions {
  return { ...options, timeZone: options?.timeZone ?? zone().id ?? offsetText(timeMs, ":") };
}

function offsetText(timeMs: number, separator: string): string {
  const minutes = Math.trunc(zone().at(timeMs).offsetMs / 60_000);
  const parts = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return (minutes < 0 ? "-" : "+") + parts.map((part) => String(part).padStart(2, "0")).join(separator);
}

function describe(date: Date, ...parts: ("date" | "time")[]): string {
  const timeMs = date.getTime();
  if (Number.isNaN(timeMs)) return "Invalid Date";
  const [weekday, day, month, year, time] = shifted(date).toUTCString().split(/,? /);
  const zoneName = (): string =>
    new DateTimeFormat("en-US", withZone({ timeZoneName: "long" }, timeMs)).formatToParts(timeMs).at(-1)!.value;
  const text = (part: string): string =>
    part === "date" ? `${weekday} ${month} ${day} ${year}` : `${time} GMT${offsetText(timeMs, "")} (${zoneName()})`;
  return parts.map(text).join(" ");
}

export function installLocalTime(): void {
  const prototype = BrowserDate.prototype as unknown as Record<string, Method | undefined>;
  const define = (name: string, method: (this: Date, ...args: never[]) => unknown): void =>
    void Object.defineProperty(prototype, name, { value: method });
  for (const field of FIELDS) {
    const [get, set] = [prototype[`getUTC${field}`]!, prototype[`setUTC${field}`]];
    define(`get${field}`, function () {
      return get.call(shifted(this));
    });
    if (!set) continue;
    define(`set${field}`, function (...args: unknown[]) {
      return this.setTime(momentOf(zone(), set.apply(shifted(this), args)));
    });
  }
  define("getTimezoneOffset", function () {
    return Math.trunc((this.getTime() - shifted(this).getTime()) / 60_000) + 0;
  });
  const texts = { toString: ["date", "time"], toDateString: ["date"], toTimeString: ["time"] } as const;
  for (const [name, parts] of Object.entries(texts)) {
    define(name, function () {
      return describe(this, ...parts);
    });
  }
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    const original = prototype[name]!;
    define(name, function (locales?: string, options?: Intl.DateTimeFormatOptions) {
      return original.call(this, locales, withZone(options, this.getTime() || 0));
    });
  }
  BrowserDate.parse = (text: unknown) => parse(String(text));
  const format = ([locales, options]: unknown[]): Intl.DateTimeFormat =>
    new DateTimeFormat(locales as string, withZone(options as object, running().link.peek()));
  Intl.DateTimeFormat = new Proxy(DateTimeFormat, {
    construct: (_, args) => format(args),
    apply: (_, __, args: unknown[]) => format(args),
  });
}
