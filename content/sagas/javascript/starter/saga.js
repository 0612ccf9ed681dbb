import { channel, listen, publish } from "./bus.js";
import { load, save } from "./store.js";

// "state event": [next state, commands]
const STEPS = {
  "new order.placed": ["paying", ["charge"]],
  "paying payment.charged": ["reserving", ["reserve"]],
  "reserving stock.reserved": ["shipping", ["ship"]],
  "shipping shipping.booked": ["completed", []],
};

async function onEvent(event, orderId, data) {
  const order = load(orderId);
  const step = STEPS[`${order.state} ${event}`];
  if (!step) return;
  const [state, commands] = step;
  if (event === "order.placed") {
    order.item = data.item;
    order.cents = Math.round(data.euros * 100);
  }
  for (const command of commands) await publish("commands", command, orderId, { item: order.item, cents: order.cents });
  save(orderId, { ...order, state });
  console.log(orderId, state);
}

await listen(["saga"], onEvent);
