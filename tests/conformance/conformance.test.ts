import { expect, onTestFinished, test } from "vitest";
import { listenAmqp } from "../../cli/broker/amqp-server";
import { Broker } from "../../sandbox/broker/broker";
import { wallClock } from "../../sandbox/host/shared/wall-clock";
import { Random } from "../../sandbox/time/random";
import { replay, SCENARIO_FILES } from "./recordings";

test.each(SCENARIO_FILES)("amqplib over TCP sees what it saw on RabbitMQ: %s", async (file) => {
  const server = await listenAmqp(new Broker({ clock: wallClock, random: new Random(1) }));
  onTestFinished(() => server.close());
  const { report, perfect } = await replay(file, `amqp://guest:guest@127.0.0.1:${server.port}`);
  expect(report).toBe(perfect);
});
