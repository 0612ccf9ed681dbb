/** By their paths among the site's assets. */
export const SQLITE_ASSETS = { script: "node/sqlite.js", code: "node/sqlite.wasm" };
/** The variable in which the script leaves its exports. */
export const SQLITE_GLOBAL = "sqlite";
