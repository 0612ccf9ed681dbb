// Belongs to the accountants, who will not change it this year.

import { channel, listen } from "./bus.js";

function onEvent(event, orderId, data) {
  if (event === "order.placed") console.log(orderId, event, `${data.euros.toFixed(2)} euros`);
  else console.log(orderId, event);
}

const { queue } = await channel.assertQueue("", { exclusive: true });
await channel.bindQueue(queue, "events", "#");
await listen([queue], onEvent);
