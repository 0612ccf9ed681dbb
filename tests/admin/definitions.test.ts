import fc from "fast-check";
import { expect, test } from "vitest";
import { exportDefinitions } from "../../sandbox/admin/definitions/export";
import { importDefinitions } from "../../sandbox/admin/definitions/import";
import { handleManagementRequest } from "../../sandbox/admin/management";
import { rabbitmqctl } from "../../sandbox/admin/rabbitmqctl";
import { Broker } from "../../sandbox/broker/broker";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { SEED } from "../support/seeds";

const newBroker = () => new Broker({ clock: new VirtualClock(), random: new Random(1) });

const FILE = {
  rabbit_version: "3.8.9",
  // RabbitMQ 4.2.5 printed this hash for `rabbitmqctl hash_password a`.
  users: [
    { name: "ana", password_hash: "wDLFIntJPqgvVWcHqll4Tu41WhCH/hS7rNEZOJ17p9CjcNyD", tags: "management, monitoring" },
  ],
  vhosts: [{ name: "shop/eu", limits: [], metadata: { default_queue_type: "undefined" } }],
  permissions: [{ user: "ana", vhost: "shop/eu", configure: "", write: ".*", read: ".*" }],
  global_parameters: [{ name: "cluster_name", value: "rabbit@shop" }],
  queues: [
    { name: "orders", vhost: "shop/eu", durable: true, auto_delete: false, arguments: { "x-max-length": 5 } },
    { name: "amq.gen-abc", vhost: "shop/eu", durable: false, auto_delete: true, arguments: [] },
  ],
  exchanges: [{ name: "in", vhost: "shop/eu", type: "topic" }],
  bindings: ["orders", "amq.gen-abc"].map((destination) => ({
    source: "in",
    vhost: "shop/eu",
    destination,
    destination_type: "queue",
    routing_key: "#",
  })),
};

test("an older RabbitMQ's file loads, as Windows saves it, and loading it twice changes nothing", () => {
  const broker = newBroker();
  const text = `\uFEFF${JSON.stringify(FILE, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
  importDefinitions(broker, Buffer.from(text));
  expect(broker.authenticate("ana", "a", false)?.tags).toEqual(["management", "monitoring"]);
  expect(broker.authenticate("ana", "b", false)).toBeUndefined();
  expect(
    rabbitmqctl(broker.nodes[0]!, ["list_bindings", "-s", "-p", "shop/eu", "source_name", "destination_name"]).stdout,
  ).toBe("\torders\nin\torders\n");

  const once = exportDefinitions(broker);
  importDefinitions(broker, Buffer.from(text));
  expect(exportDefinitions(broker)).toEqual(once);
});

const changed = (changes: object) => JSON.stringify({ ...FILE, ...changes });
test.each([
  ["", "failed_to_parse_json"],
  ["[]", "Expected a JSON object"],
  [Buffer.from("\uFEFF{}", "utf16le"), "UTF-16"],
  [Buffer.from('{\n"vhosts":[{"name":"café"}]}', "latin1"), "Line 2 is not UTF-8"],
  ['{\n\u00a0"queues":[]}', "Line 2 has a no-break space"],
  ['{"name":"my-package"}', "not a definitions file"],
  [changed({ Policies: [] }), '"Policies" must be written "policies"'],
  [`{"queues":${"[".repeat(5000)}${"]".repeat(5000)}}`, "Nested more than"],
  [changed({ queues: [{ name: "q", vhost: "/", durable: "yes" }] }), "queues[0].durable must be true or false"],
  [changed({ queues: [{ name: "q" }] }), 'queues[0]: "vhost" is missing'],
  [changed({ queues: [{ name: "q", vhost: "none" }] }), 'Please create virtual host "none"'],
  [changed({ queues: [] }), "bindings[0]: no queue 'orders' in vhost 'shop/eu'"],
  [changed({ exchanges: [{ name: "in", vhost: "/", type: "x-delayed-message" }] }), "x-delayed-message"],
  [changed({ policies: [{ name: "ha", vhost: "/", pattern: "", definition: { "ha-mode": "all" } }] }), "ha-mode"],
  [changed({ parameters: [{ component: "federation-upstream", name: "mover" }] }), "has no federation-upstream"],
])("bad file %# changes nothing, and its fault is named", (body, cause) => {
  const broker = newBroker();
  const before = exportDefinitions(broker);
  const response = handleManagementRequest(
    broker,
    { method: "POST", path: "/api/definitions", body },
    { asAdministrator: true },
  );
  expect(response.status).toBe(400);
  expect(JSON.parse(response.body).reason).toContain(cause);
  expect(exportDefinitions(broker)).toEqual(before);
});

test("a file may come as an upload, but not as a plain form", async () => {
  const broker = newBroker();
  const form = new FormData();
  form.set("file", new Blob([JSON.stringify(FILE)]), "definitions.json");
  const upload = new Response(form);
  const post = (contentType: string, body: string) =>
    handleManagementRequest(
      broker,
      { method: "POST", path: "/api/definitions", contentType, body },
      { asAdministrator: true },
    ).status;
  expect(post("application/x-www-form-urlencoded", JSON.stringify(FILE))).toBe(415);
  expect(post(upload.headers.get("content-type")!, await upload.text())).toBe(204);
  expect(broker.vhosts.has("shop/eu")).toBe(true);
});

test("any names survive rabbitmqctl's export and import", () => {
  const name = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.constantFrom("__proto__", "a/b", "%2F", "\ufffd"),
  );
  const property = fc.property(name, name, name, name, (vhostName, queue, exchange, key) => {
    const [from, into] = [newBroker(), newBroker()];
    const vhost = from.addVhost(vhostName);
    const to = { kind: "queue" as const, name: vhost.declareQueue({ name: queue }).name };
    vhost.bind({ exchange: vhost.declareExchange({ name: exchange, type: "topic" }).name, to, key });
    const disk = new Map<string, Uint8Array>();
    const files = {
      read: (path: string) => disk.get(path),
      write: (path: string, text: string) => void disk.set(path, Buffer.from(text)),
    };
    rabbitmqctl(from.nodes[0]!, ["export_definitions", "all.json"], files);
    expect(rabbitmqctl(into.nodes[0]!, ["import_definitions", "all.json"], files).stderr).toBe("");
    expect(exportDefinitions(into)).toEqual(exportDefinitions(from));
  });
  fc.assert(property, { seed: SEED, numRuns: 50 });
});
