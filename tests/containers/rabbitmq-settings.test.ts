import { expect, test } from "vitest";
import { testShell } from "../support/shell";

const DEFINITIONS = JSON.stringify({ vhosts: [{ name: "/" }], queues: [{ name: "labels", vhost: "/" }] });

/** A broker that has had time to boot, with each file mounted under /etc/rabbitmq. */
async function boot(files: Record<string, string>, options = "") {
  const lab = testShell(files, "stopped");
  const types: string[] = [];
  lab.machine.subscribe(({ type }) => types.push(type));
  const mounts = Object.keys(files).map((name) => `-v ./${name}:/etc/rabbitmq/${name}`);
  const { stdout, stderr } = await lab.run(
    `docker run -d --name mq ${mounts.join(" ")} ${options} rabbitmq:4.2-management; sleep 5; docker logs mq`,
  );
  const { broker } = lab.machine;
  return {
    ...lab,
    broker,
    log: stdout + stderr,
    isOurLack: types.includes("container.unsupported"),
    users: broker.users.list().map(({ name }) => name),
  };
}

const CONF = `# a comment
default_user = $(WHO)
default_pass = 'a # b'   # another
default_queue_type = quorum
heartbeat = 7
listeners.tcp.default = 5000
management.tcp.port = 8080
log.console.level = debug
`;

test.each([
  ["as written", (text: string) => text],
  ["as Windows saves it", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with tabs and empty lines", (text: string) => text.replaceAll(" = ", "\t=").replaceAll("\n", " \n\n").trimEnd()],
])("applies rabbitmq.conf %s, and conf.d over it", async (_, save) => {
  const files = { "rabbitmq.conf": save(CONF), "conf.d/20-mine.conf": save("heartbeat = 9\n") };
  const { broker, run } = await boot(files, "-e WHO=ana -p 5672:5000 -p 15672:8080");
  expect([broker.limits.heartbeatSeconds, broker.vhost("/").defaultQueueType]).toEqual([9, "quorum"]);
  expect(await run("nc -z localhost 5672 && curl -fsu 'ana:a # b' localhost:15672/api/whoami")).toMatchObject({
    status: 0,
  });
});

test.each([
  [{ "rabbitmq.conf": "load_definitions = /etc/rabbitmq/d.json" }, []],
  [
    { "rabbitmq.conf": "definitions.import_backend = local_filesystem\ndefinitions.local.path = /etc/rabbitmq/d.json" },
    [],
  ],
  [{ "rabbitmq.conf": "management.load_definitions = /etc/rabbitmq/d.json" }, ["shop"]],
  [
    {
      "rabbitmq.config":
        '% old\n[{rabbit, [{loopback_users, []}]},\n {rabbitmq_management, [{load_definitions, "/etc/rabbitmq/d.json"}]}].',
    },
    ["shop"],
  ],
])("%j loads definitions, and makes the users %j", async (files, expected) => {
  const { broker, users } = await boot({ ...files, "d.json": DEFINITIONS }, "-e RABBITMQ_DEFAULT_USER=shop");
  expect([[...broker.vhost("/").queues.keys()], users]).toEqual([["labels"], expected]);
});

test("the older format gives the default user's permissions and tags as lists", async () => {
  const settings = '{default_permissions, [<<"^c">>, "^w", "^r"]}, {default_user_tags, [monitoring]}';
  const { run } = await boot({ "rabbitmq.config": `[{rabbit, [${settings}]}].` });
  const { stdout } = await run("docker exec mq rabbitmqctl list_permissions; docker exec mq rabbitmqctl list_users");
  expect(stdout).toMatch(/guest\t\^c\t\^w\t\^r\n[^]*guest\t\[monitoring]/);
});

test("guest may log in from anywhere, unless a later file says otherwise", async () => {
  const whoami = "curl -fsu guest:guest localhost:15672/api/whoami";
  expect((await (await boot({}, "-p 15672:15672")).run(whoami)).status).toBe(0);
  const strict = await boot({ "conf.d/20-strict.conf": "loopback_users.guest = true" }, "-p 15672:15672");
  expect((await strict.run(whoami)).status).toBe(22);
});

test("enabled_plugins decides whether there is a management port", async () => {
  const { run } = await boot({ enabled_plugins: "[rabbitmq_prometheus].\r\n" }, "-p 15672:15672");
  expect((await run("nc -z localhost 15672")).status).toBe(1);
});

test.each([
  [{}, "-e RABBITMQ_DEFAULT_PASS_FILE=/run/secrets/x", "RABBITMQ_DEFAULT_PASS_FILE is set but deprecated", false],
  [{ "rabbitmq.conf": "\nhartbeat = 5" }, "", "line 2: You've tried to set hartbeat, but there is no setting", false],
  [{ "rabbitmq.conf": "heartbeat = 5s" }, "", 'heartbeat invalid: "5s" must be a whole number', false],
  [{ "rabbitmq.conf": "heartbeat: 5" }, "", "line 1: syntax error", false],
  [{ "rabbitmq.conf": "load_definitions = /nowhere.json" }, "", "/nowhere.json does not exist", false],
  [{ enabled_plugins: "[rabbitmq_management]" }, "", "must end with a full stop", false],
  [{}, "-v ./missing.conf:/etc/rabbitmq/rabbitmq.conf", "rabbitmq.conf is a directory", false],
  [{ "rabbitmq.conf": "auth_backends.1 = ldap" }, "", "does not have auth_backends.1 = ldap", true],
  [{ "rabbitmq.conf": "mqtt.vhost = /" }, "", "does not have mqtt.vhost", true],
  [{ enabled_plugins: "[rabbitmq_mqtt]." }, "", "does not have the plugin rabbitmq_mqtt", true],
])("with %j %s it exits, and says why", async (files, options, message, isOurLack) => {
  const outcome = await boot(files, options);
  expect(outcome).toMatchObject({ log: expect.stringContaining(message), isOurLack });
  expect((await outcome.run("docker wait mq")).stdout).toBe("1\n");
});

test("several brokers run at once, each with data of its own", async () => {
  const { run } = testShell({}, "stopped");
  const start = (name: string) =>
    `docker run -d --name ${name} rabbitmq:4.2 sh -c '(rabbitmqctl await_startup; rabbitmqctl add_vhost ${name}) & rabbitmq-server'`;
  await run(`${start("one")}; ${start("two")}; sleep 6; docker restart -t 0 one; sleep 6`);
  const { stdout } = await run("for name in one two; do docker exec $name rabbitmqctl -s list_vhosts | sort; done");
  expect(stdout).toBe("/\none\n/\ntwo\n");
});
