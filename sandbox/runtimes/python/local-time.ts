import { momentOf, timeZoneOf, UTC, type LocalTime } from "../time-zone";
import type { Emscripten, Pointer, SystemCalls } from "./emscripten";

const [TM_ISDST_WORD, TM_GMTOFF_WORD] = [8, 9];
const NAME_BYTES = 17;

/** The C library's local time, which follows `TZ` and never the browser. */
export class LocalTimes {
  private zone = UTC;

  constructor(private readonly owner: { module: Emscripten }) {}

  /** Gives what `time.tzset` needs: this year's times in January and July, the standard one first. */
  setZone(tz: string | undefined, nowMs: number): { secondsWest: number; name: string }[] {
    this.zone = timeZoneOf(tz);
    const year = new Date(nowMs).getUTCFullYear();
    const times = [0, 6]
      .map((month) => this.zone.at(Date.UTC(year, month)))
      .toSorted((a, b) => a.offsetMs - b.offsetMs);
    for (const [index, time] of times.entries()) this.setName(index, time);
    return times.map((time) => ({ secondsWest: -time.offsetMs / 1000, name: time.abbreviation() }));
  }

  /** Before each program. The snapshot already has the names of UTC. */
  reset(): void {
    this.zone = UTC;
  }

  replace(calls: SystemCalls): void {
    const { _gmtime_js: gmtime, _timegm_js: timegm } = calls;
    const localtime = (seconds: bigint, fields: Pointer): void => {
      const time = this.zone.at(Number(seconds) * 1000);
      const summer = Number(time.isSummer);
      gmtime(seconds + BigInt(time.offsetMs / 1000), fields);
      this.owner.module.HEAPU32[fields / 4 + TM_ISDST_WORD] = summer;
      this.owner.module.HEAPU32[fields / 4 + TM_GMTOFF_WORD] = time.offsetMs / 1000;
      if (this.zone !== UTC) this.setName(summer, time);
    };
    Object.assign(calls, {
      _localtime_js: localtime,
      _mktime_js: (fields) => {
        const seconds = BigInt(this.momentOf(Number(timegm(fields)) * 1000, fields) / 1000);
        localtime(seconds, fields);
        return seconds;
      },
      _tzset_js: (offset, daylight, ...names) => {
        const { module } = this.owner;
        module.HEAPU32[offset / 4] = module.HEAPU32[daylight / 4] = 0;
        for (const name of names) module.stringToUTF8("UTC", name, NAME_BYTES);
      },
    } satisfies Partial<SystemCalls>);
  }

  /** The caller may say whether it means summer time, and is then taken at its word. */
  private momentOf(localMs: number, fields: Pointer): number {
    const guess = momentOf(this.zone, localMs);
    const summer = this.owner.module.HEAPU32[fields / 4 + TM_ISDST_WORD]! | 0;
    const nearby = [0, -120, 120, 183].map((days) => this.zone.at(guess + days * 86_400_000));
    const meant = summer < 0 ? undefined : nearby.find(({ isSummer }) => isSummer === summer > 0);
    return meant ? localMs - meant.offsetMs : guess;
  }

  private setName(index: number, time: LocalTime): void {
    const { module } = this.owner;
    module.stringToUTF8(time.abbreviation(), module.HEAPU32[module._tzname / 4 + index]!, NAME_BYTES);
  }
}
