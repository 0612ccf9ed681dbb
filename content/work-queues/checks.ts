import { check, type Delivery, type Lab, type RunningProgram } from "warren-lab/checks";

const QUEUE = "task_queue";
/** Acknowledging just before printing, and the like, is not a second task in hand. */
const SLACK_MS = 100;

async function queueTask(lab: Lab, dots: number): Promise<string> {
  const task = lab.word() + ".".repeat(dots);
  await lab.run("new_task", task);
  return task;
}

async function deliveryOf(lab: Lab, task: string, worker: RunningProgram): Promise<Delivery> {
  const delivery = await lab.until(() => lab.deliveries(worker).find(({ message }) => message.body === task));
  if (!delivery) lab.expect(worker).toBeRunning("A worker goes on until it is stopped.");
  return lab.require(delivery, {
    happened: `${worker.name} was never given the task "${task}".`,
    expected: `a worker that takes tasks from ${QUEUE}.`,
    hint: "Do both programs use the same queue?",
  });
}

function dotsIn(task: string): number {
  return task.split(".").length - 1;
}

/** When the worker said that a task was done. It may mention Done earlier too, so a line after the work comes first. */
function doneAt({ to, at, message: { body } }: Delivery): number | undefined {
  const times = to!.printed(["Done", body]).map((line) => line.at);
  return times.find((time) => time > at + dotsIn(body) * 1000 - SLACK_MS) ?? times[0];
}

async function expectDoneOnTime(lab: Lab, delivery: Delivery): Promise<void> {
  const task = delivery.message.body;
  const dots = dotsIn(task);
  const isOver = (): boolean => (doneAt(delivery) ?? 0) > delivery.at + dots * 1000 - SLACK_MS;
  await lab.until(isOver, `${dots + 1}s`);
  await lab.expect(delivery.to!).toPrint(["Done", task], "Print Done and the task on one line, after the work.");
  const seconds = (doneAt(delivery)! - delivery.at) / 1000;
  lab.require(seconds > dots - 0.1 && seconds < dots + 0.9, {
    happened: `"${task}" was done after ${seconds.toFixed(1)} s.`,
    expected: `${dots} s: one for each dot.`,
    hint: "Count the dots, and wait that long before you print Done.",
  });
}

check("queues-the-task", { title: "new_task puts its arguments on task_queue", points: 1 }, async (lab) => {
  const words = [...lab.words(4), `${lab.word()}..`];
  await lab.run("new_task", ...words);
  lab
    .expectQueue(QUEUE)
    .toHold([words.join(" ")], "new_task should declare the queue, and publish its arguments once.");
  lab.expectQueue(QUEUE).toKeepEverything("A task waits for as long as it takes, so it must not expire or make way.");
});

check("works-per-dot", { title: "A worker takes one second for each dot", points: 1 }, async (lab) => {
  const worker = await lab.start("worker");
  for (const task of [`${lab.word()}.${lab.word()} ${lab.word()}${".".repeat(lab.number(3, 7))}`, lab.word()]) {
    // The sender may linger before it exits, so the times come from the broker and the output.
    await lab.run("new_task", task);
    await expectDoneOnTime(lab, await deliveryOf(lab, task, worker));
  }

  // A worker may rely on an id or a header from its own new_task, which the check cannot make up.
  const { properties } = lab.published()[0]!;
  const isPlain =
    !properties.messageId && !properties.correlationId && Object.keys(properties.headers ?? {}).length === 0;
  const serve = async (amount: number): Promise<void> => {
    const tasks = lab.words(amount);
    for (const task of tasks) {
      if (isPlain) lab.broker.send(QUEUE, task, properties);
      else await lab.run("new_task", task);
    }
    for (const task of tasks) await lab.expect(worker).toPrint(["Done", task], "Each task needs its Done line.");
  };
  await lab.expect(worker).toKeepServing(serve, "A worker goes on until it is stopped.", isPlain ? undefined : 12);
});

check("finishes-tasks", { title: "A finished task is not done again", points: 1 }, async (lab) => {
  const tasks = [await queueTask(lab, 1), await queueTask(lab, 0)];
  const worker = await lab.start("worker");
  await deliveryOf(lab, tasks[0]!, worker);
  await lab.expectQueue(QUEUE).toEmpty("Acknowledge each task once it is done.");
  for (const task of tasks) await lab.expect(worker).toPrint(["Done", task], "Each task needs its Done line.");

  const repeated = tasks[0]!;
  const doneLines = (): number => worker.printed(["Done", repeated]).length;
  const before = doneLines();
  await lab.run("new_task", repeated);
  lab.require(await lab.until(() => doneLines() > before), {
    happened: `"${repeated}" was queued a second time, and that task was never done.`,
    expected: "two tasks with the same text to be done once each.",
    hint: "The acknowledgement is what keeps a finished task from coming back. A worker need remember nothing.",
  });
});

check("shares-fairly", { title: "No task waits behind a busy worker", points: 2 }, async (lab) => {
  const long = await queueTask(lab, lab.number(31, 36));
  const short = [await queueTask(lab, 2), await queueTask(lab, 2), await queueTask(lab, 1)];
  const busy = await lab.start("worker");
  const longDelivery = await deliveryOf(lab, long, busy);
  const idle = await lab.start("worker");
  await lab.until(() => short.every((task) => idle.printed(["Done", task]).length > 0), "28s");
  lab.expect(idle).toBeRunning("A worker goes on until it is stopped.");

  const hint =
    "Limit a worker to one unacknowledged task, before it starts to consume, and acknowledge only after the work. The limit does nothing under auto-ack.";
  for (const worker of [busy, idle]) {
    const deliveries = lab.deliveries(worker);
    for (const [index, next] of deliveries.slice(1).entries()) {
      const held = deliveries[index]!;
      lab.require(next.at + SLACK_MS >= (doneAt(held) ?? held.at + dotsIn(held.message.body) * 1000), {
        happened: `A worker was handed "${next.message.body}" while it was still busy with "${held.message.body}".`,
        expected: "one task at a time, so that the others stay free for an idle worker.",
        hint,
      });
    }
  }
  const taken = lab.deliveries(idle).filter(({ at }) => at < longDelivery.at + 30_000);
  const late = short.find((task) => !taken.some(({ message }) => message.body === task));
  lab.require(!late, {
    happened: `While one worker was busy for 30 s, the other was never given "${late}".`,
    expected: "the idle worker to do the short tasks.",
    hint: `Every worker must be able to take from the queue. ${hint}`,
  });
  for (const task of short) await lab.expect(idle).toPrint(["Done", task], "Each task needs its Done line.");
  await lab.part(1, () => expectDoneOnTime(lab, longDelivery));
});

check("survives-a-crash", { title: "No task is lost when a worker dies", points: 3 }, async (lab) => {
  const dots = lab.number(4, 7);
  const task = await queueTask(lab, dots);
  const hint = "The task died with its worker. Acknowledge it only after the work, and do a redelivered one too.";
  // The second to die has it as a redelivery.
  for (const seconds of [dots - 0.2, 1]) {
    const doomed = lab.spawn("worker");
    await lab.until(() => lab.deliveries(doomed).length > 0);
    await lab.advance(`${seconds}s`);
    await doomed.kill();
  }
  const second = await lab.start("worker");
  await lab.expect(second).toPrint(["Done", task], hint);

  // Ctrl+C runs a program's clean-up code. It may finish the task or give it back, but not acknowledge it undone.
  await lab.until(() => lab.deliveries(second).every(({ settled }) => settled), `${dots + 1}s`);
  await second.kill();
  const [long, next] = [await queueTask(lab, 20), await queueTask(lab, 20)];
  const third = lab.spawn("worker");
  const delivery = await deliveryOf(lab, long, third);
  await lab.advance("1s");
  await third.interrupt();
  const { settled } = delivery;
  const forgotten = settled?.how === "acked" || settled?.how === "rejected";
  const republished = lab.published(third).some(({ body, queues }) => body === long && queues.length > 0);
  lab.require(!forgotten || republished || settled.at > delivery.at + dotsIn(long) * 1000 - SLACK_MS, {
    happened: `After Ctrl+C in the middle of "${long}", the worker told RabbitMQ to forget it.`,
    expected: "an unfinished task to go back to the queue.",
    hint: "Acknowledge only when the work has succeeded, and not in a finally block or a signal handler.",
    source: settled?.source,
  });

  await third.kill();
  const waits = (text: string): boolean =>
    !!lab.broker.queue(QUEUE) && lab.broker.waiting(QUEUE).some(({ body }) => body === text);
  for (const unfinished of [long, next]) {
    lab.require(await lab.until(() => waits(unfinished)), {
      happened: `After Ctrl+C, the unfinished task "${unfinished}" was no longer on ${QUEUE}.`,
      expected: "it to wait for the next worker.",
      hint: "A worker that stops must neither delete nor purge the queue.",
    });
  }
});

check("survives-a-restart", { title: "No task is lost when the broker restarts", points: 2 }, async (lab) => {
  const tasks = [await queueTask(lab, 8), await queueTask(lab, 3)];
  const first = lab.spawn("worker");
  await deliveryOf(lab, tasks[0]!, first);
  await lab.advance("1s");
  await lab.broker.restart();
  await first.kill();

  const second = await lab.start("worker");
  const hint =
    "The task was lost in the restart. It takes a durable queue, a persistent message, and no early acknowledgement.";
  for (const task of tasks) await lab.expect(second).toPrint(["Done", task], hint);
});
