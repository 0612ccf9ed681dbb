export async function declare(channel) {
  for (const [exchange, queue] of Object.entries({ uploads: "photos", parking: "photos.parked" })) {
    await channel.assertExchange(exchange, "fanout", { durable: true });
    await channel.assertQueue(queue, { durable: true });
    await channel.bindQueue(queue, exchange, "");
  }
  await channel.assertQueue("shares", { durable: true });
}

let lastTurn = Promise.resolve();

/** Takes a second, one photo at a time, and gives the photo. Throws if it is damaged. */
export async function resize(content) {
  lastTurn = lastTurn.then(() => new Promise((resolve) => setTimeout(resolve, 1000)));
  await lastTurn;
  return JSON.parse(content.toString());
}
