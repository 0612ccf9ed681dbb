// The zone that `TZ` names. Without it the machine keeps UTC, so that a mark does not depend on where it was given.

const { DateTimeFormat } = Intl;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

export interface LocalTime {
  /** East of Greenwich. */
  offsetMs: number;
  isSummer: boolean;
  /** Such as EST, or +03. */
  abbreviation(): string;
}

export interface TimeZone {
  /** What `Intl` calls it, if it can. */
  id: string | undefined;
  at(timeMs: number): LocalTime;
}

export const UTC: TimeZone = { id: "UTC", at: () => ({ offsetMs: 0, isSummer: false, abbreviation: () => "UTC" }) };

/** A name such as Europe/Oslo, or a POSIX rule such as CET-1CEST,M3.5.0,M10.5.0/3. Anything else is UTC, as on Linux. */
export function timeZoneOf(tz: string | undefined): TimeZone {
  const name = tz?.replace(/^:?(\/usr\/share\/zoneinfo\/)?/, "");
  return !name || name === "UTC" ? UTC : (ruledZone(name) ?? namedZone(name) ?? UTC);
}

/** The moment at which the zone's clocks show `localMs`. A time that occurs twice is the earlier one. */
export function momentOf(zone: TimeZone, localMs: number): number {
  if (Number.isNaN(localMs)) return NaN;
  const [before, after] = [zone.at(localMs - DAY_MS).offsetMs, zone.at(localMs + DAY_MS).offsetMs];
  const fits = (offsetMs: number): boolean => zone.at(localMs - offsetMs).offsetMs === offsetMs;
  return localMs - (before === after || fits(before) || !fits(after) ? before : after);
}

function offsetOf(text: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = text.replace(/^[+-]/, "").split(":").map(Number);
  return (text.startsWith("-") ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds) * 1000;
}

/** A browser knows an abbreviation only in the languages of those who use it. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-CA", "en-ZA", "en-HK", "en-ID", "ja-JP"];
const ABBREVIATIONS: Record<string, string> = {
  "Asia/Shanghai": "CST",
  "Asia/Taipei": "CST",
  "Asia/Seoul": "KST",
  "Asia/Karachi": "PKT",
  "Europe/Moscow": "MSK",
};

function namedZone(timeZone: string): TimeZone | undefined {
  const namer = (locale: string, timeZoneName: "short" | "longOffset"): ((timeMs: number) => string) => {
    const format = new DateTimeFormat(locale, { timeZone, timeZoneName });
    return (timeMs) => format.formatToParts(timeMs).find(({ type }) => type === "timeZoneName")!.value;
  };
  let longOffset: (timeMs: number) => string;
  try {
    longOffset = namer("en-US", "longOffset");
  } catch {
    return undefined;
  }
  const offsetAt = (timeMs: number): number => offsetOf(longOffset(Math.max(-8e15, Math.min(8e15, timeMs))).slice(3));
  const names = new Map<number, string>();
  const abbreviate = (timeMs: number): string => {
    const known = LOCALES.map((locale) => namer(locale, "short")(timeMs)).find((name) => /^[A-Z]+$/.test(name));
    return (
      ABBREVIATIONS[timeZone] ??
      known ??
      longOffset(timeMs)
        .slice(3)
        .replace(/:(00)?/, "")
    );
  };
  return {
    id: timeZone,
    at(timeMs) {
      const offsetMs = offsetAt(timeMs);
      return {
        offsetMs,
        get isSummer() {
          return [-183, -120, 120, 183].some((days) => offsetAt(timeMs + days * DAY_MS) < offsetMs);
        },
        abbreviation: () => names.get(offsetMs) ?? names.set(offsetMs, abbreviate(timeMs)).get(offsetMs)!,
      };
    },
  };
}

const NAME = String.raw`([A-Za-z]{3,}|<[\w+-]+>)`;
const OFFSET = String.raw`([+-]?\d+(?::\d+){0,2})`;
const CHANGE = String.raw`(M\d+\.\d\.\d(?:/[-\d:]+)?)`;
const RULE = new RegExp(`^${NAME}${OFFSET}(?:${NAME}${OFFSET}?(?:,${CHANGE},${CHANGE})?)?$`);

function ruledZone(rule: string): TimeZone | undefined {
  const [, name, offset, summerName, summerOffset, start = "M3.2.0", end = "M11.1.0"] = RULE.exec(rule) ?? [];
  if (!name) return undefined;
  const time = (text: string, offsetMs: number, isSummer: boolean): LocalTime => ({
    offsetMs,
    isSummer,
    abbreviation: () => text.replace(/[<>]/g, ""),
  });
  // A rule counts hours west of Greenwich.
  const winter = time(name, 0 - offsetOf(offset!), false);
  if (!summerName) return { id: undefined, at: () => winter };
  const summer = time(summerName, summerOffset ? 0 - offsetOf(summerOffset) : winter.offsetMs + HOUR_MS, true);
  return {
    id: undefined,
    at(timeMs) {
      const year = new Date(timeMs).getUTCFullYear();
      const [from, to] = [changeIn(year, start) - winter.offsetMs, changeIn(year, end) - summer.offsetMs];
      return (from < to ? timeMs >= from && timeMs < to : timeMs >= from || timeMs < to) ? summer : winter;
    },
  };
}

/** `M3.5.0/3` is the fifth, or else the last, Sunday of March, at three by the local clock. */
function changeIn(year: number, change: string): number {
  const [date = "", hour = "2"] = change.slice(1).split("/");
  const [month = 1, week = 1, weekday = 0] = date.split(".").map(Number);
  const first = Date.UTC(year, month - 1, 1);
  const day = first + (((weekday - new Date(first).getUTCDay() + 7) % 7) + 7 * (week - 1)) * DAY_MS;
  return (day < Date.UTC(year, month, 1) ? day : day - 7 * DAY_MS) + offsetOf(hour);
}
