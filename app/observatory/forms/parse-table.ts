import type { Json, JsonTable } from "../../../sandbox/events/values";

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** `1.10`, `1e3` and a long id would come out as other numbers than were typed, so they stay text. */
function keepAsTyped(token: string): string {
  const number = Number(token);
  const isExact = String(number) === token && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  return token.startsWith('"') || isExact ? token : `"${token}"`;
}

function parseValue(text: string): Json {
  try {
    return JSON.parse(text.replaceAll(STRING_OR_NUMBER, keepAsTyped)) as Json;
  } catch {
    return /^'.*'$/.test(text) ? text.slice(1, -1) : text;
  }
}

/** Headers or arguments as people type them: a JSON object, or lines of `name = value` or `name: value`. */
export function parseTable(what: string, text: string): JsonTable {
  if (text.trimStart().startsWith("{")) {
    const table = parseValue(text.trim());
    if (typeof table === "string") throw new Error(`${what}: this begins as JSON, but is not valid JSON.`);
    return table as JsonTable;
  }
  const entries = text.split(/\r\n?|\n/).flatMap((line, index): [string, Json][] => {
    if (line.trim() === "") return [];
    const [, name, value] = /^([^=:]+)[=:](.*)$/.exec(line.trim()) ?? [];
    if (name === undefined || value === undefined)
      throw new Error(`${what}, line ${index + 1}: write it as name = value.`);
    return [[name.trim().replace(/^(["'])(.*)\1$/, "$2"), parseValue(value.trim())]];
  });
  return Object.fromEntries(entries);
}
