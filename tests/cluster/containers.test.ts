import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import type { LogEvent } from "../../sandbox/events/log-event";
import { grade } from "../../sandbox/grader/grade";
import { testShell } from "../support/shell";
import { NO_BROWSER } from "../support/simulation";
import { Scratch } from "../support/site";

const runNode = (name: string, options = "") =>
  `docker run -d --name ${name} --hostname ${name} --network lab ${options} rabbitmq:4.2-management`;
const cookie = (text: string) => `-e RABBITMQ_ERLANG_COOKIE=${text}`;
const runningNodes = (json: string): string[] => JSON.parse(json).running_nodes;

test("join_cluster needs the same cookie, however it is given", async () => {
  const { run, machine } = testShell({ cookie: "carrots\n" }, "stopped");
  const nodes = [
    runNode("a", cookie("carrots")),
    runNode("b", "-e 'RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-setcookie carrots'"),
    runNode("c", "-v ./cookie:/var/lib/rabbitmq/.erlang.cookie"),
    runNode("d"),
  ];
  await run(["docker network create lab", ...nodes, "sleep 6"].join("; "));
  const join = (name: string) => run(`docker exec ${name} rabbitmqctl join_cluster rabbit@a`);
  expect([(await join("b")).status, (await join("c")).status]).toEqual([0, 0]);
  expect(await join("d")).toMatchObject({ status: 69, stderr: expect.stringContaining("Erlang cookie") });
  const { stdout } = await run("docker exec c rabbitmqctl cluster_status --formatter json");
  expect(runningNodes(stdout)).toEqual(["rabbit@a", "rabbit@b", "rabbit@c"]);
  await run("docker stop d; sleep 1");
  expect(machine.broker.nodes).toHaveLength(3);
});

test("discovery leaves out a node with another cookie, and takes back one that has lost its data", async () => {
  const conf = ["a", "b", "c", "d"].map((name, n) => `cluster_formation.classic_config.nodes.${n} = rabbit@${name}\n`);
  const { run } = testShell({ "cluster.conf": conf.join("") }, "stopped");
  const node = (name: string, text = "carrots") =>
    runNode(name, `${cookie(text)} -v ./cluster.conf:/etc/rabbitmq/conf.d/20-cluster.conf`);
  await run(["docker network create lab", node("a"), node("b"), node("c"), node("d", "turnips"), "sleep 6"].join("; "));
  expect((await run("docker logs d")).stdout).toContain("the Erlang cookies differ");
  await run(`docker rm -f -v b; ${node("b")}; sleep 6`);
  const status = JSON.parse((await run("docker exec b rabbitmqctl cluster_status --formatter json")).stdout);
  expect([status.running_nodes, status.disk_nodes]).toEqual(Array(2).fill(["rabbit@a", "rabbit@b", "rabbit@c"]));
});

test.each([
  ["4", "4.3.5", false],
  ["management", "4.3.5", false],
  ["4.3-alpine", "4.3.5", false],
  ["4.2-management", "4.2.5", false],
  ["3.13", "4.2.5", true],
  ["3-management", "4.2.5", true],
])("rabbitmq:%s runs %s", async (tag, version, standsIn) => {
  const { run } = testShell({}, "stopped");
  await run(`docker run -d --name one rabbitmq:${tag}; sleep 6`);
  expect((await run("docker exec one rabbitmqctl version")).stdout).toBe(`${version}\n`);
  expect((await run("docker logs one 2>&1")).stdout.includes(`${version} runs here in place of`)).toBe(standsIn);
});

test("the log and a snapshot say who is down, who leads, and why a message waits", async () => {
  const { run, machine } = testShell({}, { nodes: 3 });
  const api = (path: string, options = "") => run(`curl -s -u guest:guest ${options} localhost:15672/api/${path}`);
  await api("queues/%2F/orders", `-X PUT -d '{"durable":true,"arguments":{"x-queue-type":"quorum"}}'`);
  const log: LogEvent[] = [];
  machine.subscribe((event) => log.push(event));
  await run("docker kill node2; docker network disconnect cluster node3");
  await api(
    "exchanges/%2F/amq.default/publish",
    `-d '{"routing_key":"orders","payload":"a","payload_encoding":"string","properties":{}}'`,
  );

  const placement = { leader: "rabbit@node1", reached: ["rabbit@node1"], working: false };
  for (const [events, placed] of [
    [log, "queue.placed"],
    [machine.snapshot(), "queue.declared"],
  ] as const) {
    const last = (type: string) => events.findLast((event) => event.type === type);
    expect(last("cluster.changed")).toMatchObject({
      nodes: [{ state: "running" }, { state: "killed" }, { state: "running" }],
      cuts: [["rabbit@node1", "rabbit@node3"]],
    });
    expect(last(placed)).toMatchObject({ placement });
    expect(last("message.waiting")).toMatchObject({ queue: "orders", reason: "no-majority", reached: 1, members: 3 });
  }
  expect(JSON.parse((await api("nodes?columns=running")).stdout)).toEqual(
    [true, false, false].map((running) => ({ running })),
  );
});

const CHECKS = `import { check } from "warren-lab/checks";
check("faults", { title: "Faults", points: 1 }, async (lab) => {
  const { cluster } = lab;
  const seen = [(await lab.shell("rabbitmqctl version")).lines[0].text];
  const look = async () => {
    await lab.advance("10s");
    const { leader, reached } = cluster.placement("orders");
    seen.push(leader.at(-1) + "/" + reached.length);
  };
  lab.broker.declareQueue("orders", { "x-queue-type": "quorum" });
  for (const [fault, remedy] of [["kill", "start"], ["stop", "start"], ["pause", "resume"], ["drain", "revive"], ["isolate", "heal"], ["partition", "heal"]]) {
    const { leader } = cluster.placement("orders");
    await cluster[fault](leader);
    await look();
    await cluster[remedy](leader);
  }
  await look();
  lab.require(false, { happened: seen.join(" "), expected: "" });
});`;

test("a lesson gets its nodes and its course's release, and a check can break them", async () => {
  using course = new Scratch().write({
    "course.yaml": "format: 1\nid: c\ntitle: C\nrabbitmq: 4.3\nchapters: [{ title: One, lessons: [one] }]\n",
    "one/lesson.mdx": "---\ntitle: One\nbroker: { nodes: 3 }\n---\n\nText.\n",
    "one/checks.ts": CHECKS,
  });
  const lesson = await loadLesson(openCourse(course.dir), "one");
  const verdict = await grade({ lesson, language: "python", files: {}, answers: {}, seed: 1 }, NO_BROWSER, () => {});
  expect(JSON.stringify(verdict)).toContain("4.3.5 2/2 3/2 1/2 2/2 3/2 1/2 1/3");
});
