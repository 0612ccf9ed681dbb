// How an override file, or a service that extends another, is laid over what came before.

type Mapping = Record<string, unknown>;

const REPLACED_WHOLE = new Set(["command", "entrypoint", "test"]);
const UNIQUE_BY_TARGET = new Set(["volumes", "configs", "secrets"]);

function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Mappings are merged and lists are joined. `replaced` has the paths at which `base` counts for nothing. */
export function merge<Value>(base: Value, over: Value, replaced: string[][] = [], key = ""): Value {
  if (Array.isArray(base) && Array.isArray(over) && !REPLACED_WHOLE.has(key)) {
    const identity = (item: Mapping): unknown =>
      UNIQUE_BY_TARGET.has(key) ? (item.target ?? item.source) : JSON.stringify(item);
    return [...new Map([...base, ...over].map((item: Mapping) => [identity(item), item])).values()] as Value;
  }
  if (!isMapping(base) || !(isMapping(over) || over === null)) return over;
  const merged = new Map(Object.entries(base));
  for (const [name, ...rest] of replaced) if (rest.length === 0) merged.delete(name!);
  for (const [name, value] of Object.entries(over ?? {})) {
    const below = replaced.filter(([first, second]) => first === name && second).map((path) => path.slice(1));
    merged.set(name, merge(merged.get(name), value, below, name));
  }
  return Object.fromEntries(merged) as Value;
}
