import { check, type Lab, type RunningProgram } from "warren-lab/checks";

async function expectToReceive(lab: Lab, receiver: RunningProgram, body: string): Promise<void> {
  await lab.until(() => receiver.printed(body).length > 0);
  lab.expect(receiver).toBeRunning("receive should go on until it is stopped.");
  const hint = lab.deliveries(receiver).some(({ message }) => message.body === body)
    ? "receive should print each body, as text."
    : "That message never reached receive. send should publish its arguments to hello, and receive take them from it.";
  lab.expect(receiver).toHavePrinted(body, hint);
}

check("sends-arguments", { title: "send puts its arguments on the queue", points: 2 }, async (lab) => {
  // A receiver has come and gone, so this check judges the message alone, whoever declares the queue.
  const receiver = await lab.with({ mayFail: true }).start("receive");
  await receiver.kill();
  const words = lab.words(lab.number(6, 9));
  await lab.run("send", ...words, words[0]!);
  lab
    .expectQueue("hello")
    .toHold(
      [[...words, words[0]].join(" ")],
      "send should join its arguments with spaces, publish once to a queue that exists, and close its channel and then its connection.",
    );
});

check("sender-first", { title: "Messages wait for a receiver that starts later", points: 3 }, async (lab) => {
  const bodies = lab.words(2);
  for (const body of bodies) await lab.run("send", body);
  await lab.quiet();
  lab.expectQueue("hello").toHold(bodies, "Does send declare the queue, and publish its arguments to it?");
  lab.expectQueue("hello").toKeepEverything("A message waits for as long as it takes, however many others do.");
  const receiver = await lab.start("receive");
  for (const body of bodies) await expectToReceive(lab, receiver, body);
});

check("receiver-first", { title: "receive can start first, and keeps receiving", points: 3 }, async (lab) => {
  const receiver = await lab.start("receive");
  lab.expectQueue("hello").toExist("On a new broker there is no queue. Who declares it when receive starts first?");
  const first = lab.words(2).join(" ");
  await lab.run("send", first);
  await expectToReceive(lab, receiver, first);

  const linesBefore = receiver.printed(first).length;
  lab.broker.send("hello", first);
  lab.require(await lab.until(() => receiver.printed(first).length > linesBefore), {
    happened: `"${first}" was sent a second time, and ${receiver.name} did not print it again.`,
    expected: "a line for each message, even if its text has come before.",
  });

  await lab.expect(receiver).toKeepServing(async (amount) => {
    const messages = lab.words(amount).map((word) => lab.broker.send("hello", word));
    for (const { body } of messages) await expectToReceive(lab, receiver, body);
  }, "receive should go on until it is stopped.");

  await lab.part(1, async () => {
    const word = lab.word();
    const { body } = lab.broker.send("hello", `Café ${word}`);
    await lab.until(() => receiver.printed(word).length > 0);
    for (const text of [first, body]) lab.expect(receiver).toHavePrintedText(text, "A body is bytes: decode it.");
  });
});

check("leaves-queue-empty", { title: "A printed message is gone for good", points: 2 }, async (lab) => {
  await lab.run("send", lab.word());
  const receiver = await lab.start("receive");
  const { body } = lab.broker.send("hello", lab.word());
  await expectToReceive(lab, receiver, body);
  await lab.expectQueue("hello").toEmpty("RabbitMQ keeps a message until it is acknowledged.");
  const copy = lab.published(receiver).find(({ queues }) => queues.includes("hello"));
  lab.require(!copy, {
    happened: `${receiver.name} put "${copy?.body}" back on hello.`,
    expected: "a printed message to be gone for good.",
    source: copy?.source,
  });
});
