// Answers that keep a promise for a while, or nearly earn a check.

import { expect, test } from "vitest";
import { pointsEarned } from "../../sandbox/grader/verdict";
import { useSandbox } from "../support/sandbox";
import { checkEdited, type Edit } from "./edited-solution";

const sandbox = useSandbox();

test.each<[string, Edit, string, RegExp]>([
  [
    "a worker that leaves after half an idle hour",
    ["work-queues", "worker.js", "await channel.prefetch(1);", "$& sleep(1_800_000).then(() => process.exit());"],
    "works-per-dot",
    /After a long quiet time: worker\.js had ended/,
  ],
  [
    "a receiver that leaves after 100 messages",
    [
      "hello-queue",
      "receive.js",
      "channel.ack(message);",
      "$& if (message.fields.deliveryTag === 100) process.exit();",
    ],
    "receiver-first",
    /With 120 at once/,
  ],
  [
    "a queue with room for a million",
    ["work-queues", "new_task.js", "durable: true", "$&, maxLength: 1_000_000"],
    "queues-the-task",
    /its max-length is 1000000[^]*new_task\.js, line/,
  ],
])("%s is caught", async (_, edit, check, cause) => {
  const [result] = await checkEdited(sandbox, [edit], [check]);
  expect(result).toMatchObject({ outcome: "failed", message: expect.stringMatching(cause) });
  expect(pointsEarned(result!)).toBe(0);
});

test.each<[string, Edit, string, RegExp, number]>([
  ["printed bytes", ["hello-queue", "receive.py", "body.decode()", "body"], "receiver-first", /not its bytes/, 2],
  [
    "work that is capped",
    ["work-queues", "worker.js", "dots * 1000", "Math.min(dots, 10) * 1000"],
    "shares-fairly",
    /after 10\.0 s/,
    1,
  ],
])("%s cost a part of a check, with the reason", async (_, edit, check, cause, earned) => {
  const [result] = await checkEdited(sandbox, [edit], [check]);
  expect(result).toMatchObject({ outcome: "failed", earned, message: expect.stringMatching(cause) });
  expect(result!.message).toMatch(/\nThis cost 1 point\.$/);
});
