import { check, type Lab, type Message, type RunningProgram } from "warren-lab/checks";

const EXCHANGE = "direct_logs";
const SEVERITIES = ["info", "warning", "error"];

function logOneOfEach(lab: Lab): Message[] {
  return SEVERITIES.map((severity) => lab.broker.publish(EXCHANGE, severity, lab.word()));
}

/** Each check runs one program, so this is what shows that all three can share a broker. */
function expectTheExchange(lab: Lab, program: string): void {
  const exchange = lab.broker.exchange(EXCHANGE);
  lab.require(exchange?.type === "direct" && exchange.durable, {
    happened: `After ${program} ran, ${EXCHANGE} was ${exchange ? `a ${exchange.type} exchange${exchange.durable ? "" : ", and not durable"}` : "missing"}.`,
    expected: "a durable direct exchange.",
    hint: "Change the type as well as the name. Every program must declare it alike, or the second to run gets a 406.",
  });
}

async function expectJust(
  lab: Lab,
  program: RunningProgram,
  wanted: string[],
  lines: Message[],
  hint: string,
): Promise<void> {
  for (const { body } of lines.filter(({ routingKey }) => wanted.includes(routingKey))) {
    await lab.expect(program).toPrint(body, hint);
  }
  await lab.advance("5s");
  const given = lab.deliveries(program).map(({ message }) => message.routingKey);
  lab.require(given.length === wanted.length, {
    happened: `The broker gave ${program.name} lines with these keys: ${given.join(", ")}.`,
    expected: `just ${wanted.join(" and ")}.`,
    hint,
  });
}

async function expectToStayOnCall(lab: Lab, program: RunningProgram, hint: string): Promise<void> {
  await lab.expect(program).toKeepServing(async (amount) => {
    const lines = lab.words(amount).map((word) => lab.broker.publish(EXCHANGE, "error", word));
    for (const { body } of lines) await lab.expect(program).toPrint(body, hint);
  }, hint);
}

check("routes-by-severity", { title: "emit_log routes by severity, on a direct exchange", points: 2 }, async (lab) => {
  for (const [index, severity] of SEVERITIES.entries()) {
    const words = lab.words(1 + index * 2);
    const sent = lab.published(await lab.run("emit_log", severity, ...words));
    const right = sent.filter(
      ({ exchange, routingKey, body }) =>
        exchange === EXCHANGE && routingKey === severity && body.includes(words.join(" ")),
    );
    const described = sent.map(
      ({ exchange, routingKey, body }) => `"${body}" to "${exchange}" with key "${routingKey}"`,
    );
    lab.require(sent.length === 1 && right.length === 1, {
      happened: `emit_log published ${described.join(", and ") || "nothing"}.`,
      expected: `"${words.join(" ")}" to "${EXCHANGE}" with key "${severity}".`,
      hint: "Declare the exchange, and publish to it once. The first argument is the routing key.",
      source: sent[0]?.source,
    });
  }
  expectTheExchange(lab, "emit_log");
});

check("refuses-typos", { title: "emit_log refuses a severity that it does not know", points: 1 }, async (lab) => {
  await lab.run("emit_log", "info", lab.word());
  for (const severity of ["eror", "warn", "debug", "critical", "errors", "", lab.word()]) {
    const emitter = await lab.with({ mayFail: true }).run("emit_log", severity, lab.word());
    const sent = lab.published(emitter).length > 0;
    lab.require(!sent && emitter.exitCode, {
      happened: `Given the severity "${severity}", emit_log ${sent ? "published the line" : "did not exit with an error"}.`,
      expected: "no message, and an exit code other than 0.",
      hint: "Test the severity before you connect.",
    });
  }
  // Either refusing this or publishing it in small letters loses no line.
  const [capitalised] = lab.published(await lab.with({ mayFail: true }).run("emit_log", "Error", lab.word()));
  lab.require(!capitalised || capitalised.routingKey === "error", {
    happened: `Given the severity "Error", emit_log published with the key "${capitalised?.routingKey}".`,
    expected: "no message, since no binding has that key.",
    hint: "Letter case counts for the broker, so it must count in your test too.",
    source: capitalised?.source,
  });
});

check("several-bindings", { title: "A receiver is sent just the severities that it names", points: 4 }, async (lab) => {
  const wishes = [["warning", "error"], ["info"], ["error", "info", "warning"]];
  const receivers: RunningProgram[] = [];
  for (const wanted of wishes) receivers.push(await lab.start("receive_logs", ...wanted));
  expectTheExchange(lab, "receive_logs");
  const lines = logOneOfEach(lab);
  const hint = `Bind the receiver's queue to ${EXCHANGE} once for each argument, and for nothing else.`;
  for (const [index, receiver] of receivers.entries()) {
    await expectJust(lab, receiver, wishes[index]!, lines, hint);
    const deliveries = lab.deliveries(receiver);
    // What is printed around the text must differ by severity, or a list of them all would do.
    const labels = new Set<string>();
    for (const { message } of deliveries) {
      const { body, routingKey } = message;
      const texts = receiver.printed(body).map(({ text }) => text);
      const label = texts
        .map((text) => text.replaceAll(body, "").toLowerCase())
        .filter((text) => text.includes(routingKey))
        .join("\n");
      lab.require(label && !labels.has(label), {
        happened: `${receiver.name} printed "${texts[0]}".`,
        expected: `the line's own severity, ${routingKey}, beside its text.`,
        hint: "The severity is the message's routing key.",
      });
      labels.add(label);
    }
    const queues = new Set(deliveries.map(({ queue }) => lab.broker.queue(queue)?.exclusive && queue));
    lab.require(queues.size === 1 && !queues.has(false), {
      happened: `A receiver read from ${queues.size === 1 ? "a queue that is not exclusive" : `${queues.size} queues`}.`,
      expected: "one exclusive queue, with several bindings.",
      hint: "Declare the queue once, before the loop that binds it.",
    });
  }

  for (const other of receivers.slice(1)) await other.interrupt();
  await expectToStayOnCall(lab, receivers[0]!, "A receiver goes on until it is stopped, whatever the others do.");
  const { queue } = lab.deliveries(receivers[0]).at(-1)!;
  await lab.part(1, () => lab.expectQueue(queue).toEmpty("Use auto-ack, or acknowledge each line."));
});

check("pages-errors", { title: "The pager gets every error, even when it was off", points: 1 }, async (lab) => {
  await (await lab.start("pager")).kill();
  expectTheExchange(lab, "pager");
  const lines = logOneOfEach(lab);
  const pager = await lab.start("pager");
  await expectJust(lab, pager, ["error"], lines, "Keep the durable queue pages, and bind it with error alone.");
  await expectToStayOnCall(lab, pager, "The pager stays on call after the errors that were waiting.");
  const hint = "Acknowledge each page after you print it.";
  lab.require(!lab.deliveries(pager).some(({ autoAck }) => autoAck), {
    happened: `${pager.name} uses auto-ack, so a page is lost if it stops before printing.`,
    expected: "an acknowledgement from the program.",
    hint,
  });
  await lab.expectQueue("pages").toEmpty(hint);

  await pager.interrupt();
  await lab.with({ mayFail: true }).run("emit_log", "error", lab.word());
  const keep = "An error waits in pages for as long as the pager is off.";
  lab.expectQueue("pages").toKeepEverything(keep);
  lab.require(lab.expectQueue("pages").toExist(keep).durable, {
    happened: "Queue pages is not durable.",
    expected: "a durable queue.",
    hint: keep,
  });
  lab.require(lab.broker.publish(EXCHANGE, "error", lab.word()).queues.includes("pages"), {
    happened: "After the pager was stopped with Ctrl+C, an error no longer reached pages.",
    expected: "the binding to stay.",
    hint: keep,
  });
});

async function expectNoWarning(lab: Lab): Promise<void> {
  await lab.advance("5s");
  lab.require(!lab.broker.publish(EXCHANGE, "warning", lab.word()).queues.includes("pages"), {
    happened: "On a broker where the old pager had run, a warning still reached the queue pages.",
    expected: "the new pager to have removed that binding.",
    hint: "Deleting a line of code deletes nothing on the broker. Unbind the key.",
  });
}

check(
  "drops-the-old-binding",
  { title: "The pager removes the binding of its old version", points: 2 },
  async (lab) => {
    await (await lab.start("pager")).kill();
    lab.broker.bind("pages", EXCHANGE, "warning");
    const missed = lab.broker.publish(EXCHANGE, "error", lab.word());
    const pager = await lab.start("pager");
    await lab
      .expect(pager)
      .toPrint(missed.body, "Errors that are waiting in pages must stay, so do not delete the queue.");
    await expectNoWarning(lab);

    // Again, with nothing waiting.
    await pager.kill();
    lab.broker.bind("pages", EXCHANGE, "warning");
    await lab.start("pager");
    await expectNoWarning(lab);
  },
);
