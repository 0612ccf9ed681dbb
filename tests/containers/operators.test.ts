import { expect, test } from "vitest";
import { testShell } from "../support/shell";

test("a shovel moves messages to another container's broker, once its plugin is on", async () => {
  const { run } = testShell(
    {
      "compose.yaml": `services:
  here: { image: "rabbitmq:4.2-management", ports: ["15672:15672", "15692:15692"] }
  there: { image: "rabbitmq:4.2-management" }`,
      "shovel.json": '{"src-uri":"amqp://","src-queue":"out","dest-uri":"amqp://guest:guest@there","dest-queue":"in"}',
    },
    "stopped",
  );
  await run(
    "docker compose up -d; sleep 6; rabbitmqadmin declare queue name=out; echo hi | rabbitmqadmin publish routing_key=out",
  );
  const define = 'docker compose exec here rabbitmqctl -q set_parameter shovel move "$(cat shovel.json)"';
  expect((await run(define)).stderr).toContain("component shovel not found");
  expect((await run("curl -s localhost:15692/metrics/per-object")).stdout).toContain(
    'rabbitmq_queue_messages{vhost="/",queue="out"} 1',
  );

  await run(`docker compose exec here rabbitmq-plugins enable rabbitmq_shovel; ${define}; sleep 1`);
  expect((await run("docker compose exec there rabbitmqadmin -q -f tsv list queues")).stdout).toBe("in\t1\n");
});

test("rabbitmqadmin says when nothing answers", async () => {
  const { stderr, status } = await testShell({}, "stopped").run("rabbitmqadmin list queues");
  expect([stderr, status]).toEqual([expect.stringContaining("Could not connect to localhost:15672"), 1]);
});
