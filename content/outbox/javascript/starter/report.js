import { openShop, openWarehouse } from "./databases.js";

function count(db, table) {
  return `${table}=${db.prepare(`SELECT count(*) AS total FROM ${table}`).get().total}`;
}

const [shop, warehouse] = [openShop(), openWarehouse()];
console.log(count(shop, "orders"), count(shop, "outbox"), count(warehouse, "inbox"), count(warehouse, "parcels"));
