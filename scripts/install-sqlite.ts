// Compiles or downloads SQLite for the tests of `warren class`, unless it loads already.

import { execSync, spawnSync } from "node:child_process";

const loads = spawnSync(process.execPath, ["-e", 'new (require("better-sqlite3"))(":memory:")']).status === 0;
if (!loads) {
  console.error("Installing better-sqlite3…");
  // Where it has to be compiled, full optimisation takes minutes.
  const flags = { CFLAGS: "-O1", CXXFLAGS: "-O1", JOBS: "max" };
  execSync("npm rebuild better-sqlite3", { stdio: "inherit", env: { ...flags, ...process.env } });
}
