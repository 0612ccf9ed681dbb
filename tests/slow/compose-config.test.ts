// Reads each project with the real `docker-compose config`, which needs no engine, and with ours.

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseDuration } from "../../sandbox/containers/syntax";
import { HOME_DIR } from "../../sandbox/shell/shell";
import { PROJECT_DIR } from "../../sandbox/kernel/protocol";
import { testShell } from "../support/shell";
import { Scratch } from "../support/site";

const SHORT_FORMS = `x-shared: &shared
  PIN: 012345
  LEVEL: \${LEVEL:-info}
services:
  mq:
    image: rabbitmq:\${TAG}
    ports: [5672, "127.0.0.1:80:81/tcp", "90-91:90-91", "8000-8005:80", { target: 1, published: 2 }, 53:53/udp]
    expose: [1, "2"]
    healthcheck: { test: echo hi, interval: 90s, retries: "3", timeout: 500ms }
    environment: { <<: *shared, FLAG: true, UNSET: , TAG: , PRICE: 1.50, WORD: yes, COST: $$5 }
    extra_hosts: ["host.docker.internal:host-gateway"]
    secrets: [token]
    configs: [{ source: note, target: /note }]
    labels: [a=b]
  app:
    build: app
    command: python "a b" c\\ d '$$X' && dropped
    entrypoint: ""
    links: [mq:broker]
    volumes: [./x:/y:ro, data:/data, /anonymous, ~/z:/z/, { type: tmpfs, target: /t }]
    networks: { back: { aliases: [z] } }
    stop_grace_period: 1m30s
    deploy: { replicas: "\${COUNT:-2}" }
    env_file: [app.env, { path: missing.env, required: false }]
    environment: [B=inline, C=]
    tmpfs: /run
    restart: on-failure:3
  debug: { image: alpine, profiles: [dev], network_mode: "service:app" }
volumes: { data: , unused: }
networks: { back: { driver: bridge } }
secrets: { token: { file: ./app.env } }
configs: { note: { content: hi } }
`;
const PROJECT = {
  "compose.yaml": SHORT_FORMS,
  ".env": "TAG='4.2' # pinned\n",
  "app.env": 'A=1\nB=file\nexport Q="a\\nb"\n',
};

const OVERRIDE = `services:
  mq:
    ports: !override ["5673:5672"]
    healthcheck: { test: [CMD, "true"] }
    labels: !reset []
    environment: { FLAG: !reset null }
  app:
    command: [other]
    volumes: [./other:/y]
    environment: [R=2]
    build: { args: [A=1] }
    depends_on: { mq: { condition: service_healthy } }
`;

const service = (settings: string, rest = "") => ({
  "compose.yaml": `services:\n  app: { image: alpine, ${settings} }\n${rest}`,
});

const READ: [title: string, files: Record<string, string>, options?: string][] = [
  ["short forms", PROJECT],
  ["a profile", PROJECT, "--profile dev"],
  ["an override file", { ...PROJECT, "compose.override.yaml": OVERRIDE }],
  ["-f, which leaves the override file out", { ...PROJECT, "compose.override.yaml": OVERRIDE }, "-f compose.yaml"],
  [
    "two -f, and --env-file",
    { ...PROJECT, "prod/more.yml": OVERRIDE, "b.env": "TAG=3\nCOUNT=5" },
    "-f compose.yaml -f prod/more.yml --env-file b.env",
  ],
  [
    "Windows line ends",
    Object.fromEntries(Object.entries(PROJECT).map(([name, text]) => [name, `\ufeff${text.replaceAll("\n", "\r\n")}`])),
  ],
  [
    "extends and include",
    {
      "compose.yaml":
        "include: [infra/mq.yaml]\nservices:\n  a: { extends: { file: infra/base.yaml, service: base }, ports: [2] }\n  b: { extends: a, command: b }",
      "infra/base.yaml": "services: { base: { build: ./src, ports: [1], command: a, volumes: ['./v:/v'] } }",
      "infra/mq.yaml": "services: { mq: { image: rabbitmq, volumes: ['./conf:/etc/rabbitmq'] } }",
    },
  ],
  [
    "external resources",
    service(
      "networks: [n], volumes: ['vol:/v']",
      "networks: { n: { external: true } }\nvolumes: { vol: { name: mine } }",
    ),
  ],
];

const REFUSED = [
  "port: [1]",
  "ports: ['70000:1']",
  "restart: false",
  "depends_on: [db]",
  "depends_on: [app]",
  "depends_on: { app: {} }",
  "networks: [back]",
  "volumes: ['data:/data']",
  "secrets: [token]",
  "env_file: missing.env",
  "healthcheck: { test: [curl, x] }",
  "healthcheck: { interval: 5 }",
  "stop_grace_period: ten",
  "command: 'echo \"a'",
  "hostname: '${NEEDED:?}'",
  "network_mode: host, networks: [default]",
];

/** Without what only one of the two spells out. */
function essence(json: string): unknown {
  return JSON.parse(json, (key, value: unknown) => {
    if (key === "mode" || key.startsWith("x-") || (value === null && /^(command|entrypoint)$/.test(key)))
      return undefined;
    if (/^(bind|volume|ipam|placement|resources)$/.test(key) && Object.keys(value as object).length === 0)
      return undefined;
    return /interval|timeout|period/.test(key) ? parseDuration(value as string) : value;
  });
}

async function readBoth(files: Record<string, string>, options = "") {
  using folder = new Scratch().write(files);
  const args = `-p lab ${options} config --format json`;
  const real = spawnSync("docker-compose", args.split(/ +/), {
    cwd: folder.dir,
    env: { PATH: process.env["PATH"], HOME: HOME_DIR },
    encoding: "utf8",
  });
  if (real.error) throw new Error("These tests need docker-compose on the PATH.", { cause: real.error });
  const ours = await testShell(files).run(`docker compose ${args}`);
  return { ours, real: { ...real, stdout: real.stdout.replaceAll(folder.dir, PROJECT_DIR) } };
}

test.each(READ)("reads %s as Compose does", async (_, files, options) => {
  const { ours, real } = await readBoth(files, options);
  expect([ours.status, real.status], ours.stderr + real.stderr).toEqual([0, 0]);
  expect(essence(ours.stdout)).toEqual(essence(real.stdout));
});

test.each(REFUSED)("refuses {%s}, as Compose does", async (settings) => {
  const { ours, real } = await readBoth(service(settings));
  expect([ours.status, real.status]).toEqual([1, 1]);
});
