import amqp from "amqplib";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { handleManagementRequest } from "../../sandbox/admin/management";
import { RABBITMQCTL_COMMANDS, rabbitmqctl } from "../../sandbox/admin/rabbitmqctl";
import { Broker } from "../../sandbox/broker/broker";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { SEED } from "../support/seeds";
import { call } from "./call";
import { startSimulator } from "./simulator";
import { populate } from "./transcripts";

function newBroker(clock = new VirtualClock()) {
  const broker = new Broker({ clock, random: new Random(1) });
  broker.vhost("/").declareQueue({ name: "q", durable: true });
  return broker;
}

test("counts are exact at once, and a user sees and closes only their own connections", async () => {
  const simulator = await startSimulator();
  onTestFinished(() => simulator.stop());
  await populate(simulator);
  expect((await call(simulator, "GET /overview")).json).toMatchObject({
    message_stats: { publish: 5, deliver: 1 },
    queue_totals: { messages: 5, messages_ready: 4, messages_unacknowledged: 1 },
    object_totals: { connections: 1, channels: 1, consumers: 1, queues: 3 },
  });

  expect((await call(simulator, "DELETE /queues/%2F/mine")).json.reason).toContain("cannot obtain exclusive access");

  await call(simulator, 'PUT /users/ana {"password":"p","tags":"management"}');
  await call(simulator, 'PUT /permissions/%2F/ana {"configure":"","write":"","read":""}');
  const hers = await amqp.connect(simulator.url.replace("guest:guest", "ana:p"));
  const closed = new Promise((resolve) => hers.on("error", () => {}).on("close", resolve));
  expect((await call(simulator, "GET /connections?columns=user", "ana:p")).json).toEqual([{ user: "ana" }]);
  for (const { name, user } of (await call(simulator, "GET /connections")).json) {
    const { status } = await call(simulator, `DELETE /connections/${encodeURIComponent(name)}`, "ana:p");
    expect(status).toBe(user === "ana" ? 204 : 404);
  }
  expect(String(await closed)).toContain("Closed via management plugin");
});

test("guest may use the API only from loopback", () => {
  const request = { method: "GET", path: "/api/whoami", authorization: `Basic ${btoa("guest:guest")}` };
  expect([true, false].map((loopback) => handleManagementRequest(newBroker(), request, { loopback }).status)).toEqual([
    200, 401,
  ]);
});

test("a rate is the change since an earlier request", () => {
  const clock = new VirtualClock();
  const broker = newBroker(clock);
  const request = { method: "GET", path: "/api/queues/%2F/q?columns=message_stats.publish_details.rate" };
  const look = () => JSON.parse(handleManagementRequest(broker, request, { asAdministrator: true }).body);
  look();
  for (let i = 0; i < 30; i++) broker.vhost("/").publish({ exchange: "", routingKey: "q", body: new Uint8Array() });
  clock.advance(10_000);
  expect(look()).toEqual({ message_stats: { publish_details: { rate: 3 } } });
});

test("a name cannot add rows to a list, or steer the terminal", () => {
  const broker = newBroker();
  broker.vhost("/").declareQueue({ name: "a\tb\u001b[2J" });
  expect(rabbitmqctl(broker.nodes[0]!, ["list_queues", "-s"]).stdout).toBe("q\t0\na\\tb\\033[2J\t0\n");
});

test("no request makes the API throw", () => {
  const path = fc.constantFrom(
    ..."queues/%2F/q queues/%2F/new queues/%2F/q/get exchanges/%2F/x exchanges/%2F/amq.default/publish bindings/%2F/e/amq.topic/q/q vhosts/v users/u permissions/%2F/guest topic-permissions/%2F/guest policies/%2F/p definitions definitions/%2F queues".split(
      " ",
    ),
  );
  const keys =
    "durable arguments type routing_key properties payload payload_encoding count ackmode encoding truncate tags password password_hash configure write read exchange pattern definition priority apply-to default_queue_type queues users".split(
      " ",
    );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("string", "auto", "base64", "ack_requeue_true", "q", 1, {}),
  );
  const body = fc.record(Object.fromEntries(keys.map((key) => [key, value])), { requiredKeys: [] });
  const method = fc.constantFrom("GET", "PUT", "POST", "DELETE");
  const property = fc.property(method, path, fc.webQueryParameters(), body, (method, path, query, body) => {
    const request = { method, path: `/api/${path}?${query}`, body: JSON.stringify(body) };
    expect(handleManagementRequest(newBroker(), request, { asAdministrator: true }).status).toBeLessThan(500);
  });
  fc.assert(property, { seed: SEED, numRuns: 800 });
});

test("no command line makes rabbitmqctl throw, and every failure is explained", () => {
  const word = fc.oneof(
    fc.string({ maxLength: 4 }),
    fc.constantFrom(
      ..."q guest / -p -q -- - --help --formatter json pretty_table --priority 0 absolute {} * constructor".split(" "),
    ),
  );
  const property = fc.property(
    fc.constantFrom(...RABBITMQCTL_COMMANDS),
    fc.array(word, { maxLength: 5 }),
    (command, words) => {
      const { exitCode, stderr } = rabbitmqctl(newBroker().nodes[0]!, [command, ...words]);
      expect(stderr === "").toBe(exitCode === 0);
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 800 });
});
