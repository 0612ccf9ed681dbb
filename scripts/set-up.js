// Installs and builds whatever is missing or stale. Plain JavaScript, since it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

/**
 * @param {string} file
 * @returns {number}
 */
function changedAt(file) {
  return statSync(new URL(`../${file}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

// The one install script compiles SQLite, which takes minutes, and only `warren class` needs it.
const INSTALL = "npm ci --include=dev --ignore-scripts --no-audit --no-fund";

const installed = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");
for (const command of [...(installed ? [] : [INSTALL]), "npm run --silent build"]) {
  const { status } = spawnSync(command, { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
