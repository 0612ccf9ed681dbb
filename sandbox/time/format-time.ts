/** `timeMs` as `strftime` writes it, in UTC. */
export function formatTime(format: string, timeMs: number): string {
  const part = (options: Intl.DateTimeFormatOptions): string =>
    new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", hourCycle: "h23", ...options }).format(Math.floor(timeMs));
  const two = (options: Intl.DateTimeFormatOptions): string => part(options).padStart(2, "0");
  const milliseconds = String(Math.floor(timeMs) % 1000).padStart(3, "0");
  const fields: Record<string, () => string> = {
    Y: () => part({ year: "numeric" }),
    m: () => two({ month: "numeric" }),
    d: () => two({ day: "numeric" }),
    e: () => part({ day: "numeric" }).padStart(2),
    H: () => two({ hour: "numeric" }),
    M: () => two({ minute: "numeric" }),
    S: () => two({ second: "numeric" }),
    a: () => part({ weekday: "short" }),
    b: () => part({ month: "short" }).slice(0, 3),
    F: () => formatTime("%Y-%m-%d", timeMs),
    T: () => formatTime("%H:%M:%S", timeMs),
    s: () => String(Math.floor(timeMs / 1000)),
    N: () => `${milliseconds}000000`,
    "3N": () => milliseconds,
    z: () => "+0000",
    Z: () => "UTC",
    "%": () => "%",
  };
  return format.replace(/%(3N|.)/g, (whole, letter: string) => fields[letter]?.() ?? whole);
}
