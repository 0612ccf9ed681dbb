import { check, type Lab, type Message } from "warren-lab/checks";

const ORDERS = "orders";
const DEAD = "dead_orders";

async function setUp(lab: Lab): Promise<void> {
  await lab.run("setup");
  for (const queue of [ORDERS, DEAD]) lab.expectQueue(queue).toExist("setup declares both queues.");
}

function order(lab: Lab, dish: string): Message {
  return lab.broker.send(ORDERS, `${dish} for ${lab.word()}`);
}

/** Waits for the order to die for that reason, and to arrive in the dead-letter queue. */
async function deathOf(lab: Lab, { body, deliveries }: Message, reason: string, hint: string): Promise<Message> {
  const find = (): Message | undefined => lab.published().find((copy) => copy.deadLetterOf && copy.body === body);
  const dead = await lab.until(() => find() ?? deliveries.length > 5, "40s").then(find);
  const fate = dead ? `died as ${dead.deadLetterOf!.reason}` : "was not dead-lettered";
  lab.require(dead?.deadLetterOf?.reason === reason, {
    happened: `"${body}" ${fate}. Deliveries to a cook: ${deliveries.length}.`,
    expected: `a dead letter with the reason ${reason}.`,
    hint: `${hint} Without a dead-letter exchange, it is simply dropped.`,
  });
  lab.require(dead!.queues.includes(DEAD), {
    happened: `"${body}" went to exchange "${dead!.exchange}" with the key "${dead!.routingKey}", and did not reach ${DEAD}.`,
    expected: `every dead letter in ${DEAD}.`,
    hint: "A dead letter keeps its routing key, unless x-dead-letter-routing-key gives it another.",
  });
  return dead!;
}

async function expectExpiry(lab: Lab, message: Message, seconds: number, hint: string): Promise<void> {
  const waited = ((await deathOf(lab, message, "expired", hint)).at - message.at) / 1000;
  lab.require(Math.abs(waited - seconds) < 0.5, {
    happened: `"${message.body}" expired after ${waited.toFixed(2)} s.`,
    expected: `${seconds} s.`,
    hint,
  });
}

check("rejects-the-hopeless", { title: "An order that is not on the menu dies at once", points: 2 }, async (lab) => {
  await setUp(lab);
  const cook = await lab.start("cook");
  const [bad, good] = [order(lab, lab.word()), order(lab, lab.pick(["pizza", "soup", "salad"]))];
  await deathOf(lab, bad, "rejected", "Reject it, and do not requeue.");
  lab.require(bad.deliveries.length === 1, {
    happened: `"${bad.body}" was tried ${bad.deliveries.length} times.`,
    expected: "one try.",
    hint: "Requeue only what is burnt.",
  });
  await lab.expect(cook).toPrint(["Served", good.body], "The cook should go on with the next order.");
  await lab.expectQueue(ORDERS).toEmpty("Acknowledge an order that is served.");
  const serve = async (amount: number): Promise<void> => {
    for (let served = 0; served < amount; served++) {
      const { body } = order(lab, lab.pick(["pizza", "soup", "salad"]));
      await lab.expect(cook).toPrint(["Served", body], "The cook should go on with the next order.");
    }
    await lab.expectQueue(ORDERS).toEmpty("Acknowledge an order that is served.");
  };
  await lab.expect(cook).toKeepServing(serve, "The cook goes on until it is stopped.", 12);
  lab.expectQueue(DEAD).toHold([bad.body], "Only orders that failed belong there, and they stay until they are read.");
});

check("gives-up", { title: "A burnt order is tried four times", points: 2 }, async (lab) => {
  await setUp(lab);
  await lab.start("cook");
  const souffle = order(lab, "souffle");
  await deathOf(lab, souffle, "delivery_limit", "The cook requeues it, and a quorum queue counts how often.");
  lab.require(souffle.deliveries.length === 4, {
    happened: `"${souffle.body}" was tried ${souffle.deliveries.length} times.`,
    expected: "4 tries.",
    hint: "x-delivery-limit counts the deliveries after the first.",
  });
});

check("expires-in-the-queue", { title: "No order waits longer than 30 seconds", points: 2 }, async (lab) => {
  await setUp(lab);
  await expectExpiry(lab, order(lab, "pizza"), 30, "Give the queue an x-message-ttl, in milliseconds.");
});

check("expires-by-itself", { title: "A customer in a hurry waits less", points: 1 }, async (lab) => {
  await setUp(lab);
  // A short wait and a longer one, so that neither a fixed nor a capped wait passes.
  for (const args of [[String(lab.number(2, 9))], [String(lab.number(16, 25))], []]) {
    const body = `soup for ${lab.word()}`;
    const sender = await lab.run("order", body, ...args);
    const sent = lab.require(
      lab.published(sender).find((message) => message.body === body && message.queues.includes(ORDERS)),
      { happened: `"${body}" did not reach ${ORDERS}.`, expected: "order to publish its first argument there." },
    );
    const hint = "Set the message's expiration, in milliseconds, only when the seconds are given.";
    await expectExpiry(lab, sent, Number(args[0] ?? 30), hint);
  }
});

check("limits-the-length", { title: "At most five orders wait", points: 1 }, async (lab) => {
  await setUp(lab);
  const bodies = Array.from({ length: lab.number(30, 40) }, () => order(lab, "salad").body);
  await lab.advance("1s");
  lab.expectQueue(ORDERS).toHold(bodies.slice(-5), "Give the queue an x-max-length, and let it drop the oldest.");
  lab
    .expectQueue(DEAD)
    .toHold(bodies.slice(0, -5), "The orders that are pushed out should be dead-lettered, and all stay there.");
  const hint = "A dead letter stays until it is read, and orders stays for the next customer.";
  lab.expectQueue(DEAD).toKeepEverything(hint);
  lab.expectQueue(ORDERS).toKeepEverything(hint, ["max-length", "message-ttl", "delivery-limit"]);
  await lab.broker.restart();
  lab.expectQueue(DEAD).toHold(bodies.slice(0, -5), `The broker restarted. Is ${DEAD} durable?`);
});

check("tells-why", { title: "inspector says why each order died", points: 2 }, async (lab) => {
  await setUp(lab);
  const inspector = await lab.start("inspector");
  const deadly: Record<string, Record<string, string | number>> = {
    rejected: {},
    delivery_limit: { "x-queue-type": "quorum", "x-delivery-limit": 0 },
    expired: { "x-message-ttl": 0 },
    maxlen: { "x-max-length": 0 },
  };
  let queue = "";
  for (const [reason, rule] of Object.entries(deadly)) {
    queue = lab.word();
    lab.broker.declareQueue(queue, { ...rule, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": DEAD });
    const { body } = lab.broker.send(queue, `pizza for ${lab.word()}`);
    lab.broker.reject(queue, { requeue: reason === "delivery_limit" });
    const hint = "The reason is in the first entry of the header x-death.";
    await lab.expect(inspector).toPrint(body, "Print a line for each dead letter, whatever its reason.");
    const lines = inspector.printed(body).map(({ text }) => text);
    // Any dead letter may be called a rejected order.
    const telling = Object.keys(deadly).filter((word) => word === reason || word !== "rejected");
    const named = telling.filter((word) =>
      lines.some((line) => line.toLowerCase().replaceAll(/[ -]/g, "_").includes(word)),
    );
    lab.require(named.join() === reason, {
      happened: `${inspector.name} printed "${lines.join('", "')}".`,
      expected: `the body and its reason, ${reason}, on one line.`,
      hint,
    });
  }
  const twice = `salad for ${lab.word()}`;
  for (let copy = 0; copy < 2; copy++) lab.broker.send(queue, twice);
  lab.require(await lab.until(() => inspector.printed(twice).length >= 2), {
    happened: `Two orders for the same dish died, and ${inspector.name} did not print both.`,
    expected: "a line for each dead letter.",
  });
  await lab.expect(inspector).toKeepServing(async (amount) => {
    const bodies = lab.words(amount).map((word) => lab.broker.send(queue, `soup for ${word}`).body);
    for (const body of bodies) await lab.expect(inspector).toPrint(body, "Print a line for each dead letter.");
  }, "The inspector goes on until it is stopped.");
  await lab.expectQueue(DEAD).toEmpty("Acknowledge each dead letter once it is printed.");
  lab.require(!lab.deliveries(inspector).some(({ autoAck }) => autoAck), {
    happened: `${inspector.name} reads with auto-ack, so a crash would lose the dead letters that it holds.`,
    expected: "an acknowledgement for each.",
  });
});
