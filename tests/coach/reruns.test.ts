import { expect, test } from "vitest";
import { Coach } from "../../sandbox/coach/coach";
import type { EventOf } from "../../sandbox/events/log-event";

/** A coach as the page has it. Each program has one connection, numbered as its process, and shares `helper.py`. */
function watch(coach = new Coach(undefined, { isLive: true })) {
  const here = { at: 0, vhost: "/" };
  const from = (pid?: number) =>
    pid === undefined ? here : { ...here, connection: pid, channel: 1, source: { file: "helper.py", line: 3 } };
  coach.observe({ type: "vhost.added", ...here });
  return {
    coach,
    ids: () => coach.notes.map(({ id }) => id),
    start: (pid: number, label: string) => {
      coach.observe({ type: "process.started", at: 0, pid, label, runtime: "python", args: [label] });
      coach.observe({ type: "connection.opened", ...from(pid), pid, label, user: "guest", heartbeatSeconds: 0 });
    },
    end: (pid: number) => coach.observe({ type: "process.ended", at: 0, pid, exitCode: 0 }),
    publishToNoQueue: (pid: number | undefined, routingKey = "absent", queues: string[] = []) => {
      const message = {
        exchange: "",
        routingKey,
        body: "",
        properties: {},
        queues,
        hops: [] as unknown[],
      };
      coach.observe({ type: "message.published", ...from(pid), ...message } as EventOf<"message.published">);
    },
    declareTransient: (pid?: number) => {
      const queue = { queue: "q", durable: false, exclusive: false, arguments: {} };
      coach.observe({ type: "queue.declared", ...from(pid), ...queue } as EventOf<"queue.declared">);
    },
    deleteQueue: () => coach.observe({ type: "queue.deleted", ...here, queue: "q", reason: "deleted", lost: 0 }),
  };
}

test("a note goes when its own program runs again, and comes back once if the mistake does", () => {
  const { start, end, publishToNoQueue, ids } = watch();
  start(1, "send.py");
  publishToNoQueue(1);
  end(1);
  start(2, "receive.py");
  expect(ids()).toEqual(["no-such-queue"]);
  start(3, "send.py");
  expect(ids()).toEqual([]);
  publishToNoQueue(3);
  publishToNoQueue(3);
  expect(ids()).toEqual(["no-such-queue"]);
});

test.each([
  ["goes with it", false, []],
  ["outlives it if the new run makes the mistake too", true, ["no-such-queue"]],
])("the note of an old run that is still going %s", (_, repeats, left) => {
  const { start, end, publishToNoQueue, ids } = watch();
  start(1, "send.py");
  publishToNoQueue(1);
  start(2, "send.py");
  if (repeats) publishToNoQueue(2);
  publishToNoQueue(1);
  expect(ids()).toEqual(["no-such-queue"]);
  end(1);
  expect(ids()).toEqual(left);
});

test("a note on a queue's declaration stays while the queue does", () => {
  const { start, end, declareTransient, deleteQueue, ids } = watch();
  start(1, "send.py");
  declareTransient(1);
  end(1);
  start(2, "send.py");
  end(2);
  expect(ids()).toEqual(["transient-queue"]);
  deleteQueue();
  start(3, "send.py");
  expect(ids()).toEqual([]);
});

test("a report keeps the notes of every run", () => {
  const { start, end, publishToNoQueue, ids } = watch(new Coach());
  start(1, "send.py");
  publishToNoQueue(1);
  end(1);
  start(2, "send.py");
  expect(ids()).toEqual(["no-such-queue"]);
});

test("a note on what was done by hand, or before a reload, goes with its cause", () => {
  const { publishToNoQueue, declareTransient, deleteQueue, ids } = watch();
  publishToNoQueue(undefined);
  declareTransient();
  expect(ids()).toEqual(["no-such-queue", "transient-queue"]);
  publishToNoQueue(undefined, "q", ["q"]);
  expect(ids()).toEqual(["transient-queue"]);
  deleteQueue();
  expect(ids()).toEqual([]);
});

test("a note goes when another program has mended its cause", () => {
  const { start, publishToNoQueue, ids } = watch();
  start(1, "send.py");
  publishToNoQueue(1);
  publishToNoQueue(1, "other", ["other"]);
  expect(ids()).toEqual(["no-such-queue"]);
  publishToNoQueue(1, "absent", ["absent"]);
  expect(ids()).toEqual([]);
});

test("old notes of one kind make way for a new one", () => {
  const { coach, publishToNoQueue } = watch();
  for (const name of ["a", "b", "c", "d"]) publishToNoQueue(undefined, name);
  expect(coach.notes.map(({ message }) => /`(.)`/.exec(message)![1])).toEqual(["b", "c", "d"]);
});
