import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

/** The number last saved under this name, or null. */
export function load(name) {
  const path = `bookmark-${name}.txt`;
  return existsSync(path) ? Number(readFileSync(path, "utf8")) : null;
}

/** A crash leaves either the old number or the new one. */
export function save(name, offset) {
  const draft = `bookmark-${name}.tmp`;
  writeFileSync(draft, `${offset}\n`);
  renameSync(draft, `bookmark-${name}.txt`);
}
