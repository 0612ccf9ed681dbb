// Stands in for a database: one file for each job, in the folder jobs.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";

/** Gives undefined if there is no such job. */
export function load(id) {
  const path = `jobs/${id}.json`;
  return /^[\w-]+$/.test(id) && existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

export function save(id, job) {
  mkdirSync("jobs", { recursive: true });
  writeFileSync(`jobs/${id}.tmp`, JSON.stringify(job));
  renameSync(`jobs/${id}.tmp`, `jobs/${id}.json`);
}
