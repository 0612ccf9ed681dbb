import { describe, expect, test } from "vitest";
import { testShell } from "../support/shell";

type Lab = ReturnType<typeof testShell>;

const COMPOSE = `services:
  rabbit:
    image: rabbitmq:4-management
    ports:
      - 5673:5672
      - "15672:15672"
    environment:
      RABBITMQ_DEFAULT_USER: \${MQ_USER:-nobody}
      RABBITMQ_DEFAULT_PASS: \${MQ_PASS}
`;
const ENV = `# login\nMQ_USER=ana\nMQ_PASS="s3 cret#" # quoted\n`;
const RUN = "docker run -d --name mq -p 5672:5672 -p 15672:15672";
const DECLARE = `curl -fsu guest:guest -X PUT localhost:15672/api/queues/%2F/kept --json '{"durable":true}'`;

const listens = ({ machine }: Lab, port: number) => typeof machine.host.network.connect("localhost", port) !== "string";
const accepts = ({ machine }: Lab, user: string, password: string) =>
  !!machine.broker.authenticate(user, password, true);

describe("docker compose", () => {
  test.each([
    ["as written", (text: string) => text],
    ["as Windows saves them", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["with spaces and empty lines", (text: string) => text.replaceAll("\n", "  \n\n").trimEnd()],
  ])("honours ports and credentials, from files %s", async (_, save) => {
    const lab = testShell({ "docker-compose.yml": save(COMPOSE), ".env": save(ENV) }, "stopped");
    expect(listens(lab, 5672)).toBe(false);
    expect(await lab.run("rabbitmqctl list_queues")).toMatchObject({ status: 69 });
    expect(await lab.run("docker-compose up -d && rabbitmqctl await_startup")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("simulated"),
    });
    expect([5672, 5673, 15672].map((port) => listens(lab, port))).toEqual([false, true, true]);
    expect([accepts(lab, "ana", "s3 cret#"), accepts(lab, "guest", "guest")]).toEqual([true, false]);
    expect((await lab.run("docker compose exec rabbit rabbitmqctl list_users")).stdout).toContain(
      "ana\t[administrator]",
    );
    expect((await lab.run("docker compose ps")).stdout).toMatch(
      /^NAME +IMAGE.*\nlab-rabbit-1 .* Up .*0:5673->5672\/tcp/,
    );
    await lab.run("docker compose down");
    expect(listens(lab, 5673)).toBe(false);
  });

  // The passwords are those that `docker compose config` 5.5.1 prints.
  test.each([
    ["MQ_PASS=a #b", "a"],
    ["MQ_PASS=a\t#b", "a\t#b"],
    ["MQ_PASS= #b", "#b"],
    ["MQ_PASS='it\\'s'", "it's"],
    ['MQ_PASS="C:\\bin\\x"', "C:\bin\\x"],
    ['É="a" MQ_PASS=b', "b"],
    ["[login]\n\u00a0MQ_PASS\u00a0=\u00a0x\u00a0", "x"],
  ])("reads %j in .env", async (env, password) => {
    const lab = testShell({ "compose.yml": COMPOSE, ".env": env });
    await lab.run("docker compose up -d; sleep 5");
    expect(accepts(lab, "nobody", password)).toBe(true);
  });

  test.each([
    ["012345", "5349", true],
    ["1_000", "1000", true],
    ["1.10", "1.1", true],
    ["2024-01-02", "2024-01-02 00:00:00 +0000 UTC", true],
    ["12345678901234567890", "12345678901234567890", false],
    ["1234-56-78", "1234-56-78", false],
    ["!!str 012345", "012345", false],
    ['"012345"', "012345", false],
    ['"a\u00a0b"', "a\u00a0b", false],
  ])("reads the password %s as %s", async (typed, password, warns) => {
    const lab = testShell({ "compose.yml": COMPOSE.replace("${MQ_PASS}", typed) });
    const { stderr } = await lab.run("docker compose up -d; sleep 5");
    expect(accepts(lab, "nobody", password)).toBe(true);
    expect(stderr.includes(`line 9: YAML reads ${typed} as ${password}.`)).toBe(warns);
  });

  test("takes the settings that name other parts of the file", async () => {
    const settings = `    restart: no
    networks: [default, back]
    healthcheck: { test: rabbitmq-diagnostics ping, interval: 5s, retries: 3, x-note: mine }
  spare: { image: python, profiles: [dev], depends_on: [db] }
  app:
    image: alpine
    depends_on: { rabbit: { condition: service_healthy } }
networks:
  back:
`;
    const lab = testShell({ "compose.yml": COMPOSE.replace("5673:5672", "5673:5672/TCP") + settings });
    await lab.run("docker compose up -d; sleep 5");
    expect(listens(lab, 5673)).toBe(true);
  });

  test("in the foreground, shows the log until Ctrl+C", async () => {
    const lab = testShell({ "compose.yaml": COMPOSE });
    const up = lab.start("docker compose up");
    expect(await up.wait(5000)).toMatchObject({
      status: null,
      stdout: expect.stringMatching(/rabbit-1 {2}\| 2026-01-01 09:00:04\.80+\+00:00 \[info\].*Server startup complete/),
      stderr: expect.stringMatching(/"MQ_PASS\\?" variable is not set[^]*takes over/),
    });
    expect((await lab.run("docker compose restart")).status).toBe(0);
    expect((await up.wait(1000)).status).toBeNull();
    up.job.signal("SIGINT");
    expect((await up.wait()).status).toBe(130);
    expect(listens(lab, 5673)).toBe(false);
    expect((await lab.run("docker start rabbitmq")).status).toBe(0);
    expect(listens(lab, 5672)).toBe(true);
  });

  test.each([
    ["", "restart", true],
    ["", "stop; docker compose start", true],
    ["", "down; docker compose up -d", false],
    ["volumes: [data:/var/lib/rabbitmq]", "down; docker compose up -d", false],
    ["hostname: h", "down; docker compose up -d", false],
    ["hostname: h", "up -d --force-recreate", true],
    ["hostname: h, volumes: [data:/var/lib/rabbitmq/]", "down; docker compose up -d", true],
    ["hostname: h, volumes: [data:/var/lib/rabbitmq]", "down -v; docker compose up -d", false],
    ["hostname: h, volumes: [./d:/var/lib/rabbitmq]", "down -v; docker compose up -d", true],
    ["hostname: h, volumes: [./d:/var/lib/rabbitmq]", "down; rm -r d; docker compose up -d", false],
  ])("with {%s}, after %s, a durable queue is kept: %s", async (settings, commands, kept) => {
    const file = `services: {mq: {image: "rabbitmq:management", ports: ["15672:15672"], ${settings}}}\nvolumes: {data: }`;
    const { run } = testShell({ "compose.yml": file }, "stopped");
    const { stdout, status } = await run(
      `set -e; docker compose up -d; sleep 5; ${DECLARE}; docker compose ${commands}; sleep 5; rabbitmqctl list_queues`,
    );
    expect([status, stdout.includes("kept")]).toEqual([0, kept]);
  });

  test("builds a Dockerfile, reads env_file, and names a service that cannot run", async () => {
    const lab = testShell({
      "compose.yml":
        "services:\n  mq:\n    build: ./mq\n    env_file: mq.env\n    ports: [15672:15672]\n  db:\n    image: postgres\n",
      "mq/Dockerfile":
        "FROM rabbitmq:4\r\nENV RABBITMQ_DEFAULT_USER=bo \\\r\n  RABBITMQ_DEFAULT_VHOST=/a/b\r\nRUN rabbitmq-plugins enable --offline rabbitmq_management\r\n",
      "mq.env": "export RABBITMQ_DEFAULT_PASS = 'p$w'",
    });
    expect(await lab.run("docker compose build && docker compose up -d")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('line 6: service "db": The image postgres cannot run'),
    });
    await lab.run("rabbitmqctl await_startup");
    expect((await lab.run("curl -su 'bo:p$w' localhost:15672/api/vhosts")).stdout).toContain('"name":"/a/b"');
  });

  test.each([
    [{ "compose.yml": "services:\n\tmq:\n" }, "compose.yml: line 2: yaml: Tabs"],
    [{ "compose.yml": COMPOSE.replace("ports", "port") }, "line 4: services.rabbit: additional property 'port'"],
    [{ "compose.yml": COMPOSE.replace("5673:5672", "5673: 5672") }, "line 5: services.rabbit.ports.0 must be a string"],
    [{ "compose.yml": COMPOSE.replace("5673", "99999") }, 'line 5: invalid port "99999:5672"'],
    [{ "compose.yml": COMPOSE.replace("PASS}", "PASS:?set it}") }, "line 9: required variable MQ_PASS"],
    [
      { "compose.yml": `${COMPOSE}    volumes:\n      - d:/x` },
      'line 11: service "rabbit" refers to undefined volume d',
    ],
    [{ "compose.yml": COMPOSE.replace("management", "managment") }, "manifest for rabbitmq:4-managment not found"],
    [{ "compose.yml": "" }, 'must be a mapping that starts with "services:"'],
    [{ "compose.yml": COMPOSE, ".env": "A=1\nMQ USER=a" }, ".env: line 2: expected NAME=value"],
    [{ "compose.yml": COMPOSE, ".env": 'A="1' }, ".env: line 1: unterminated"],
    [
      { "compose.yml": COMPOSE, ".env": { base64: Buffer.from("\ufeffA=1", "utf16le").toString("base64") } },
      "Save the file as UTF-8",
    ],
    [{ "compose.yml": COMPOSE.replaceAll("  ", "\u00a0\u00a0") }, "Line 2 has a no-break space"],
    [{ "compose.yml": `\`\`\`yaml\n${COMPOSE}\`\`\`\n` }, "Line 1 has the fence"],
    [{ "compose.yml": COMPOSE.replace('"15672:15672"', "“15672:15672”") }, "Line 6 has curly quotes"],
    [{ "compose.yml": `${COMPOSE}---\nvolumes:` }, "line 10: yaml: only one document"],
    [{ "compose.yml": COMPOSE.replace("rabbit:", "my rabbit:") }, 'line 2: service "my rabbit" may have only'],
    [{ "compose.yml": `${COMPOSE}    networks: [back]` }, 'line 10: service "rabbit" refers to undefined network back'],
    [{ "compose.yml": `${COMPOSE}    depends_on: [db]` }, 'depends on undefined service "db"'],
    [{ "compose.yml": `${COMPOSE}    restart: false` }, "restart must be no, always"],
    [{ "compose.yml": `${COMPOSE}    hostname: 123` }, "hostname must be a string"],
    [{ "compose.yml": `${COMPOSE}    healthcheck: { interval: 5 }` }, "interval must be a duration"],
    [{ "compose.yml": `${COMPOSE}    healthcheck: { tests: x }` }, "additional property 'tests'"],
    [{ "compose.yml": COMPOSE, ".env": '\n# a\nA="b\nc"d e' }, ".env: line 4: expected NAME=value"],
    [{ "docker-compose.yml.txt": COMPOSE }, "Rename docker-compose.yml.txt"],
  ])("names the fault and leaves the running broker alone: %#", async (files, message) => {
    const lab = testShell(files);
    expect(await lab.run("docker compose up -d")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
    expect(listens(lab, 5672)).toBe(true);
  });
});

describe("docker run", () => {
  test("the official tutorial's line takes over, and ends at Ctrl+C", async () => {
    const lab = testShell();
    const foreground = lab.start(
      "docker run -it --rm --name rabbitmq -p 5672:5672 -p 15672:15672 rabbitmq:4-management",
    );
    expect((await foreground.wait(5000)).stdout).toContain("Server startup complete");
    expect((await lab.run(`${DECLARE}; docker exec -it rabbitmq rabbitmqctl list_queues`)).stdout).toContain("kept\t0");
    expect(await lab.run(`${RUN} rabbitmq`)).toMatchObject({
      status: 125,
      stderr: expect.stringContaining("already allocated"),
    });
    foreground.job.signal("SIGINT");
    expect((await foreground.wait()).status).toBe(0);
    expect((await lab.run("docker ps -a --format '{{.Names}} {{.State}}'")).stdout).toBe("mq created\n");
  });

  test("management needs its image or its plugin, and stop_app closes the ports", async () => {
    const lab = testShell({}, "stopped");
    await lab.run(`${RUN} rabbitmq:4; sleep 5`);
    expect([listens(lab, 5672), listens(lab, 15672)]).toEqual([true, false]);
    await lab.run("docker exec mq rabbitmq-plugins enable rabbitmq_management");
    expect(listens(lab, 15672)).toBe(true);
    await lab.run("sudo rabbitmqctl stop_app");
    expect([listens(lab, 5672), listens(lab, 15672)]).toEqual([false, false]);
    await lab.run("sudo rabbitmqctl reset && sudo rabbitmqctl start_app");
    expect([listens(lab, 5672), listens(lab, 15672)]).toEqual([true, true]);
  });

  test("the default user counts only on a node's first start", async () => {
    const lab = testShell();
    const line = `${RUN} -h h -v data:/var/lib/rabbitmq -e RABBITMQ_DEFAULT_USER=ana -e RABBITMQ_DEFAULT_PASS`;
    await lab.run(`${line}=old rabbitmq; sleep 5; docker rm -f mq; ${line}=new rabbitmq; sleep 5`);
    expect([accepts(lab, "ana", "old"), accepts(lab, "ana", "new")]).toEqual([true, false]);
    expect((await lab.run("docker run redis")).stderr).toContain("The image redis cannot run");
  });
});
