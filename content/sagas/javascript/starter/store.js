import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";

export function load(orderId) {
  const path = `orders/${orderId}.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { state: "new" };
}

/** Stores all its fields or none, as a database transaction does. */
export function save(orderId, order) {
  mkdirSync("orders", { recursive: true });
  writeFileSync(`orders/${orderId}.tmp`, `${JSON.stringify(order)}\n`);
  renameSync(`orders/${orderId}.tmp`, `orders/${orderId}.json`);
}
