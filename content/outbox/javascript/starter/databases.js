import { DatabaseSync } from "node:sqlite";

const SHOP = `
CREATE TABLE IF NOT EXISTS orders (number INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS outbox (position INTEGER PRIMARY KEY, id TEXT NOT NULL, body TEXT NOT NULL);
`;

const WAREHOUSE = `
CREATE TABLE IF NOT EXISTS parcels (number INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS inbox (id TEXT PRIMARY KEY NOT NULL);
`;

function open(file, tables) {
  const db = new DatabaseSync(file, { timeout: 5000 });
  db.exec(tables);
  return db;
}

export const openShop = () => open("shop.db", SHOP);
export const openWarehouse = () => open("warehouse.db", WAREHOUSE);

/** Stores all that `work` writes, or none of it. `work` must not be async. */
export function transaction(db, work) {
  db.exec("BEGIN IMMEDIATE");
  try {
    work();
    db.exec("COMMIT");
  } catch (error) {
    db.exec("ROLLBACK");
    throw error;
  }
}
