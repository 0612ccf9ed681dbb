import { randomUUID } from "node:crypto";
import { openShop, transaction } from "./databases.js";

const item = process.argv[2];
const messageId = randomUUID();
const body = JSON.stringify({ item });

const db = openShop();
transaction(db, () => {
  db.prepare("INSERT INTO orders (item) VALUES (?)").run(item);
  db.prepare("INSERT INTO outbox (id, body) VALUES (?, ?)").run(messageId, body);
});

console.log("Ordered", item);
