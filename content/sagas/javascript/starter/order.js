import { connection, publish } from "./bus.js";

const [orderId, item, price] = process.argv.slice(2);
const cents = Number(price);
await publish("events", "order.placed", orderId, { item, euros: cents / 100 });
console.log("Placed", orderId);
await connection.close();
