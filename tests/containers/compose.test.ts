import { describe, expect, test } from "vitest";
import type { LogEvent } from "../../sandbox/events/log-event";
import { testShell } from "../support/shell";

/** Each service is `alpine`, unless its line names another image or a build. */
function project(services: Record<string, string>, rest = "", files: Record<string, string> = {}) {
  const lines = Object.entries(services).map(
    ([name, settings]) => `  ${name}: { ${/image|build/.test(settings) ? "" : "image: alpine, "}${settings} }`,
  );
  const lab = testShell({ "compose.yaml": `services:\n${lines.join("\n")}\n${rest}`, ...files });
  const events: LogEvent[] = [];
  lab.machine.subscribe((event) => events.push(event));
  const out = async (line: string) => (await lab.start(line).wait(600_000)).stdout;
  const states = () => out("docker compose ps -a --format '{{.Service}} {{.State}} {{.Health}} {{.ExitCode}}'");
  return { ...lab, events, out, states };
}

const IDLE = "init: true, command: sleep infinity";
const MQ = "image: 'rabbitmq:4.2'";
const MQ_CHECK = "healthcheck: { test: rabbitmq-diagnostics -q check_port_connectivity, interval: 1s, retries: 30 }";

describe("networks", () => {
  test("names resolve by network, and localhost is the container", async () => {
    const { run, out } = project(
      {
        mq: `${MQ}, container_name: bus, ports: ['5673:5672'], networks: { back: { aliases: [broker] } }`,
        app: `${IDLE}, networks: [back], links: ['mq:linked']`,
        other: IDLE,
      },
      "networks: { back: }",
    );
    const reaches = (service: string, addresses: string) =>
      out(`for at in ${addresses}; do docker compose exec ${service} nc -z \${at/:/ } && echo $at; done`);
    await run("docker compose up -d");
    expect(await reaches("app", "mq:5672")).toBe("");
    await run("sleep 5");
    const named = "mq:5672 bus:5672 broker:5672 linked:5672 host.docker.internal:5673";
    expect((await reaches("app", `${named} localhost:5672 mq:5673`)).split("\n")).toEqual([...named.split(" "), ""]);
    expect(await reaches("other", "mq:5672")).toBe("");
    expect(await out("nc -z localhost 5673 && ! nc -z localhost 5672 && ! nc -z mq 5672 && echo ok")).toBe("ok\n");

    await run("docker network connect lab_back lab-other-1; docker network disconnect lab_back lab-app-1");
    expect([await reaches("other", "mq:5672"), await reaches("app", "mq:5672")]).toEqual(["mq:5672\n", ""]);
  });

  test("a refusal is explained", async () => {
    const { run, machine } = project(
      { mq: `${MQ}, ports: ['5673:5672']`, app: IDLE, far: `${IDLE}, networks: [far]` },
      "networks: { far: }",
    );
    await run("docker compose up -d");
    const why = (from: string, host: string, port: number) =>
      machine.network.explain(machine.docker.find(`lab-${from}-1`)?.network.stack ?? machine.host.network, host, port)
        ?.cause;
    expect([why("app", "mq", 5672), why("", "localhost", 5673)]).toEqual(["booting", "booting"]);
    await run("sleep 5");
    expect(machine.network.explain(machine.host.network, "mq", 5672)).toEqual({
      cause: "name-outside",
      container: "lab-mq-1",
      service: "mq",
    });
    expect([
      why("app", "localhost", 5672),
      why("app", "mq", 5673),
      why("far", "mq", 5672),
      why("", "localhost", 5672),
    ]).toEqual(["localhost", "published-port", "other-network", "unpublished"]);
    await run("docker compose stop mq");
    expect(why("app", "mq", 5672)).toBe("not-running");
  });
});

describe("health and dependencies", () => {
  test("a check that fails makes the container unhealthy, and stops what waits for it", async () => {
    const { run, states } = project({
      sick: `${IDLE}, healthcheck: { test: [CMD, 'false'], interval: 1s }`,
      app: `${IDLE}, depends_on: { sick: { condition: service_healthy } }`,
      free: IDLE,
    });
    expect(await run("docker compose up --wait")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("lab-sick-1 is unhealthy"),
    });
    expect(await states()).toBe("app created  0\nfree running  0\nsick running unhealthy 0\n");
  });

  test.each([
    ["test: 'false', interval: 2s, retries: 3", 6, "unhealthy"],
    ["test: sleep 9, interval: 2s, timeout: 1s, retries: 1", 3, "unhealthy"],
    ["test: 'false', interval: 2s, retries: 1, start_period: 10s, start_interval: 3s", 12, "unhealthy"],
    ["test: 'true'", 30, "healthy"],
    ["test: 'true', start_period: 1m", 5, "healthy"],
    ["test: curl localhost, interval: 1s, retries: 1", 1, "unhealthy"],
  ])("with {%s}, after %i s it is %s", async (check, seconds, health) => {
    const { out } = project({ app: `${IDLE}, healthcheck: { ${check} }` });
    const ask = "docker inspect -f '{{.State.Health.Status}}' lab-app-1";
    expect(await out(`docker compose up -d; sleep ${seconds - 0.1}; ${ask}; sleep 0.2; ${ask}`)).toBe(
      `starting\n${health}\n`,
    );
  });

  test("each condition holds its service back for just as long as it says", async () => {
    const probe = "command: [sh, -c, 'nc -z mq 5672; echo $$? $$(cat /shared/done)'], volumes: ['shared:/shared']";
    const { out } = project(
      {
        mq: `${MQ}, ${MQ_CHECK}`,
        setup: "command: [sh, -c, 'sleep 2; echo yes > /shared/done'], volumes: ['shared:/shared']",
        eager: `${probe}, depends_on: [mq, setup]`,
        later: `${probe}, depends_on: { setup: { condition: service_completed_successfully } }`,
        patient: `${probe}, depends_on: { mq: { condition: service_healthy } }`,
      },
      "volumes: { shared: }",
    );
    expect(await out("docker compose up -d; sleep 1; docker compose logs eager later patient | grep -v cat:")).toBe(
      "eager-1    | 1\nlater-1    | 1 yes\npatient-1  | 0 yes\n",
    );
  });

  test("a script waits for the broker in the usual ways, and one that needs more of bash is marked as such", async () => {
    const url = "https://raw.githubusercontent.com/vishnubob/wait-for-it/master/wait-for-it.sh";
    const bash = (line: string) => `image: 'node:22', volumes: ['.:/lab'], command: [bash, -c, '${line}']`;
    const { out, events } = project(
      {
        mq: MQ,
        a: "build: ., command: wait-for-it.sh -q mq:5672 --strict -- date +%S",
        b: bash("until (echo > /dev/tcp/mq/5672) 2>/dev/null; do sleep 1; done; date +%S"),
        c: bash("trap : DEBUG"),
        d: bash(`wget -qO w ${url}; bash w -s -t 2 mq:5672 -- true 2>/dev/null; echo $? $(date +%S)`),
      },
      "",
      { Dockerfile: `FROM node:22\nADD ${url} /usr/bin/` },
    );
    expect(await out("docker compose up -d; docker compose logs -f --no-log-prefix a b")).toBe("05\n05\n");
    expect(await out("docker compose logs --no-log-prefix d 2>/dev/null")).toBe("124 02\n");
    expect(events.filter(({ type }) => type === "container.unsupported")).toMatchObject([
      { service: "c", feature: "bash's trap on DEBUG" },
    ]);
  });

  test("an entry script stops at once if it traps SIGTERM, and is killed after ten seconds if not", async () => {
    const entry = (name: string) => `image: 'node:22', volumes: ['.:/lab'], command: [/lab/${name}.sh]`;
    const { out, states } = project({ deaf: entry("deaf"), kind: entry("kind") }, "", {
      "deaf.sh": "#!/bin/bash\ntrap 'exit 1' INT\nsleep 99 & wait",
      "kind.sh": `#!/bin/bash\nset -Eeuo pipefail\npids=()\ntrap 'kill "\${pids[@]}"; exit 7' TERM\nsleep 99 & pids+=($!)\nwait`,
    });
    const stop = (name: string) => `docker compose stop ${name}; date +%S`;
    expect(await out(`docker compose up -d; sleep 1; ${stop("kind")}; ${stop("deaf")}`)).toBe("01\n11\n");
    expect(await states()).toBe("deaf exited  137\nkind exited  7\n");
  });

  test("another image fails by name, with what depends on it, and the rest starts", async () => {
    const { run, states, events } = project({
      db: "image: 'postgres:17'",
      api: `${IDLE}, depends_on: [db]`,
      worker: IDLE,
    });
    expect(await run("docker compose up -d")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(
        /"db": The image postgres:17 cannot run[^]*"api": not started, because it depends on "db"/,
      ),
    });
    expect(await states()).toBe("worker running  0\n");
    expect(events).toContainEqual(
      expect.objectContaining({ type: "container.unsupported", feature: "the image postgres:17" }),
    );
  });
});

describe("a container's life", () => {
  test.each([
    ["'no'", 1, "exited 0"],
    ["on-failure", 0, "exited 0"],
    ["'on-failure:2'", 1, "exited 2"],
    ["always", 0, "restarting 6"],
  ])("restart: %s, after exit %i and five seconds: %s", async (policy, code, expected) => {
    const { out } = project({ app: `restart: ${policy}, command: sh -c 'exit ${code}'` });
    expect(
      await out("docker compose up -d; sleep 5; docker inspect -f '{{.State.Status}} {{.RestartCount}}' lab-app-1"),
    ).toBe(`${expected}\n`);
  });

  test.each([
    ["command: sleep infinity", 10, 137],
    ["command: sleep infinity, stop_grace_period: 3s, restart: always", 3, 137],
    [IDLE, 0, 143],
    [MQ, 0, 0],
  ])("{%s} stops after %i s with %i", async (settings, seconds, code) => {
    const { run, states, simulation } = project({ app: settings });
    await run("docker compose up -d; sleep 6");
    const before = simulation.clock.now();
    await run("docker compose stop");
    expect([simulation.clock.now() - before, await states()]).toEqual([seconds * 1000, `app exited  ${code}\n`]);
  });

  test("a paused container does nothing, and goes on where it was", async () => {
    const { out } = project({ app: "command: [sh, -c, 'for n in 1 2 3; do echo $$n; sleep 1; done']" });
    const logs = "docker compose logs --no-log-prefix";
    expect(await out(`docker compose up -d; sleep 0.5; docker compose pause; sleep 9; ${logs}`)).toBe("1\n");
    expect(await out(`docker compose unpause; ${logs} -f`)).toBe("1\n2\n3\n");
  });

  test("scales, leaves unchanged containers alone, and follows profiles and overrides", async () => {
    const override = { "compose.override.yaml": "services: { worker: { environment: { SPEED: '${SPEED:-1}' } } }" };
    const { out } = project(
      { worker: `${IDLE}, deploy: { replicas: 2 }`, debug: `${IDLE}, profiles: [dev]` },
      "",
      override,
    );
    const names = "docker compose ps --format '{{.Name}}'";
    const [first] = (await out("docker compose up -d; docker compose ps -q")).split("\n");
    expect(await out(`docker compose up -d --scale worker=3; ${names}`)).toBe(
      "lab-worker-1\nlab-worker-2\nlab-worker-3\n",
    );
    expect(await out("docker compose ps -q")).toContain(first);
    expect(await out(`SPEED=2 docker compose --profile dev up -d; ${names}`)).toBe(
      "lab-debug-1\nlab-worker-1\nlab-worker-2\n",
    );
    expect(await out("docker compose ps -q")).not.toContain(first);
    expect(await out("docker compose exec --index 2 worker printenv SPEED")).toBe("2\n");
  });

  test("up in the foreground ends with the code of the service that it is told to follow", async () => {
    const { run } = project({ idle: IDLE, test: "command: [sh, -c, 'echo checked; sleep 1; exit 3']" });
    expect(await run("docker compose up --exit-code-from test")).toMatchObject({
      status: 3,
      stdout: expect.stringContaining("test-1  | checked\ntest-1 exited with code 3\n"),
    });
  });

  test("run starts what the service needs, passes its streams on, and cleans up", async () => {
    const { run, states } = project({
      mq: `${MQ}, ${MQ_CHECK}`,
      app: "depends_on: { mq: { condition: service_healthy } }",
    });
    const line = `echo hello | docker compose run --rm -e WHO=you app sh -c 'nc -z mq 5672 && echo $(cat) $WHO; exit 4'`;
    expect(await run(line)).toMatchObject({ status: 4, stdout: "hello you\n" });
    expect(await states()).toBe("mq running healthy 0\n");
  });

  test("has its own files, but for what is mounted", async () => {
    const mounts = "volumes: ['./out:/out', './in.txt:/in.txt:ro', 'kept:/kept'], secrets: [token]";
    const { run, out } = project(
      { app: `${IDLE}, ${mounts}` },
      "volumes: { kept: }\nsecrets: { token: { file: in.txt } }",
      { "in.txt": "in\n" },
    );
    const inside = (line: string) => `docker compose exec app sh -c '${line}'`;
    await run(
      `docker compose up -d; ${inside("for at in /out /kept /tmp; do cat /run/secrets/token > $at/copy; done")}`,
    );
    expect(await run(inside("echo no > /in.txt"))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Read-only"),
    });
    expect(
      await out(
        `cat out/copy; docker compose down; docker compose up -d; ${inside("ls /kept/copy /tmp/copy /home/student")}`,
      ),
    ).toBe("in\n/kept/copy\n");
  });
});

test.each([
  ["pid: host", 1, "does not have pid"],
  ["command: echo a && echo b", 0, 'Compose drops "&& echo b"'],
  ["mem_limit: 1g", 0, "does not enforce mem_limit"],
  ["container_name: one, scale: 2", 1, "Remove the custom name"],
  ["scale: 500", 1, "there are 100 containers already"],
  ["depends_on: [app]", 1, "dependency cycle detected: app -> app"],
  ["extends: app", 1, "Circular reference"],
])("{%s} is not passed over in silence", async (settings, status, message) => {
  expect(await project({ app: settings }).run("docker compose up -d")).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});
