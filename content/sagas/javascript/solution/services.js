// Stands in for three services. Real ones would each be a program, with a database and an inbox.

import { COMMANDS, listen, publish } from "./bus.js";

const ANSWERS = {
  charge: "payment.charged",
  refund: "payment.refunded",
  reserve: "stock.reserved",
  release: "stock.released",
  ship: "shipping.booked",
  recall: "shipping.recalled",
};
const REFUSALS = {
  "charge yacht": "payment.declined",
  "reserve unicorn": "stock.missing",
  "ship piano": "shipping.refused",
};

function onCommand(command, orderId, order) {
  const answer = REFUSALS[`${command} ${order.item}`] ?? ANSWERS[command];
  const seconds = command === "ship" && order.item === "snail" ? 20 : 0;
  setTimeout(() => publish("events", answer, orderId, {}), seconds * 1000);
  console.log(orderId, command);
}

await listen(Object.keys(COMMANDS), onCommand);
