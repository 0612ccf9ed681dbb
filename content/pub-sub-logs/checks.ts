import { check } from "warren-lab/checks";

check("publishes-to-fanout", { title: "emit_log publishes to the fanout exchange logs", points: 2 }, async (lab) => {
  await lab.run("emit_log", lab.word());
  const type = lab.broker.exchange("logs")?.type;
  lab.require(type === "fanout", {
    happened: type ? `logs is a ${type} exchange.` : "After emit_log ran, there was no exchange named logs.",
    expected: "a fanout exchange named logs.",
    hint: "emit_log may run first, so it declares the exchange too, with the type fanout.",
  });

  const words = lab.words(5);
  lab.broker.declareQueue("listener");
  lab.broker.bind("listener", "logs");
  const emitter = await lab.run("emit_log", ...words);
  const bodies = lab.broker.waiting("listener").map(({ body }) => body);
  // A time or a level may come first, as in any log. The program's own path is a slip in slicing the arguments.
  const line = words.join(" ");
  lab.require(bodies.length === 1 && bodies[0]!.includes(line) && !bodies[0]!.includes(`${emitter.name} ${line}`), {
    happened: `A queue bound to logs received ${JSON.stringify(bodies)}.`,
    expected: `one message that holds "${line}".`,
    hint: "Publish the arguments after the program's name, joined by spaces, to the exchange logs.",
  });
  const [declared] = lab.events("queue.declared").filter(({ queue }) => queue !== "listener");
  await lab.part(1, () => {
    lab.require(!declared, {
      happened: `${emitter.name} declared the queue ${declared?.queue}.`,
      expected: "no queue: an emitter does not know who listens.",
      source: declared?.source,
    });
  });
});

check("everyone-hears", { title: "Every receiver prints every line", points: 4 }, async (lab) => {
  const receivers = [await lab.start("receive_logs"), await lab.start("receive_logs")];
  const hint = "Each receiver needs a queue of its own, bound to logs. Consumers of one queue take turns.";
  const expectAllToPrint = async (words: string[], advice = hint): Promise<void> => {
    for (const receiver of receivers) {
      lab.expect(receiver).toBeRunning("A receiver goes on until it is stopped.");
      await lab.expect(receiver).toPrint(words, advice);
    }
  };
  const [first, second] = [lab.word(), lab.words(3)];
  await lab.run("emit_log", first);
  await lab.run("emit_log", second.join(" "));
  await expectAllToPrint([first]);
  await expectAllToPrint(second, `Print the whole line. ${hint}`);

  const linesOfFirst = (): number => receivers[0]!.printed(first).length;
  const before = linesOfFirst();
  await lab.run("emit_log", first);
  lab.require(await lab.until(() => linesOfFirst() > before), {
    happened: `"${first}" was logged a second time, and was not printed again.`,
    expected: "every line, even if its text has come before.",
  });

  // Other emitters copy emit_log's layout and properties, which a receiver may rely on.
  const sample = lab.published().find(({ body }) => body.includes(first));
  await lab.expect(receivers[0]!).toKeepServing(async (amount) => {
    const lines = lab.words(amount);
    for (const line of lines) {
      lab.broker.publish("logs", lab.word(), sample?.body.replaceAll(first, line) ?? line, sample?.properties);
    }
    for (const line of lines) await expectAllToPrint([line]);
  }, "A receiver goes on until it is stopped.");

  await receivers.shift()!.interrupt();
  const last = lab.word();
  await lab.run("emit_log", last);
  await expectAllToPrint([last], "Another receiver was stopped with Ctrl+C. It must leave the exchange to the rest.");
});

check("only-later-lines", { title: "A new receiver hears only later lines", points: 1 }, async (lab) => {
  const [early, late] = [lab.word(), lab.word()];
  await lab.run("emit_log", early);
  const receiver = await lab.start("receive_logs");
  await lab.run("emit_log", late);
  await lab.expect(receiver).toPrint(late, "Bind the receiver's queue to logs, and consume from it.");
  lab.expect(receiver).notToHavePrinted(early, "With nobody listening a line should be dropped. Which queue kept it?");
});

check("leaves-nothing-behind", { title: "A receiver's queue is its own, and goes with it", points: 3 }, async (lab) => {
  const receiver = await lab.start("receive_logs");
  const line = lab.word();
  await lab.run("emit_log", line);
  await lab.expect(receiver).toPrint(line, "Bind the receiver's queue to logs, and consume from it.");
  for (const { name, serverNamed, exclusive } of lab.broker.queues()) {
    lab.require(serverNamed && exclusive, {
      happened: `Queue ${name} is ${serverNamed ? "not exclusive" : "not named by the server"}.`,
      expected: "only server-named, exclusive queues, which end with their connection.",
      hint: "Declare the queue with an empty name, and make it exclusive. emit_log needs no queue.",
      source: lab.events("queue.declared").find(({ queue }) => queue === name)?.source,
    });
  }
  lab.require(
    lab.published().every(({ queues }) => queues.length === 1),
    {
      happened: "With one receiver running, a line was not routed to exactly one queue.",
      expected: "one queue for each receiver.",
      hint: "Declare the queue once, and keep the name that the broker gives it.",
    },
  );
  await lab.expectQueue(lab.deliveries(receiver)[0]?.queue ?? "").toEmpty("Use auto-ack, or acknowledge each line.");
});
