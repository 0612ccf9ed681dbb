/** `timeMs` as `strftime` writes it, in UTC. */
export function formatTime(format: string, timeMs: number): string {
  // oxlint-disable-next-line no-restricted-globals -- This reads no clock, and `Intl` is a hundred times slower.
  const date = new Date(timeMs);
  const [Y, m, d, H, M, S, milliseconds] = date.toISOString().match(/\d+/g)!;
  const [a, b] = date.toUTCString().match(/[a-z]+/gi)!;
  const fields: Record<string, string | undefined> = {
    Y,
    m,
    d,
    H,
    M,
    S,
    a,
    b,
    e: String(Number(d)).padStart(2),
    F: `${Y}-${m}-${d}`,
    T: `${H}:${M}:${S}`,
    s: String(Math.floor(timeMs / 1000)),
    N: `${milliseconds}000000`,
    "3N": milliseconds,
    z: "+0000",
    Z: "UTC",
    "%": "%",
  };
  return format.replace(/%(3N|.)/g, (whole, letter: string) => fields[letter] ?? whole);
}
