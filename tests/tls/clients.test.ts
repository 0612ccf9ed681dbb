import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { openCourse } from "../../cli/course/course";
import { coursePackages } from "../../cli/packages/course-packages";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { runInTerminal } from "../support/live";
import { useSandbox } from "../support/sandbox";
import { filesIn, PROJECT, recorded, scratchProject } from "./certificates";

const sandbox = useSandbox();
const real = scratchProject();
beforeAll(() => void real.bash("bash make-certificates.sh"));

const COMPOSE = `services:
  rabbit:
    image: rabbitmq:4.2
    ports: ["6671:5671", "6672:5672"]
    environment: { RABBITMQ_ENABLED_PLUGINS: rabbitmq_auth_mechanism_ssl }
    volumes: [".:/lab", "./rabbitmq.conf:/etc/rabbitmq/rabbitmq.conf"]
  proxy:
    image: haproxy:3.0
    depends_on: [rabbit]
    ports: ["7671:5671"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg"]
`;
const HAPROXY = `defaults
  mode tcp
  timeout connect 5s
  timeout client 1m
  timeout server 1m
listen amqps
  bind :5671
  server rabbit rabbit:5671
`;
const CTL = "docker compose exec rabbit rabbitmqctl";
const UP = `docker compose up -d; sleep 6; ${CTL} add_user billing unused; ${CTL} set_permissions billing '.*' '.*' '.*'`;

/** Runs `line` once the broker is up. */
async function run(files: Record<string, string>, line: string, before = "true") {
  const project = { ...files, "compose.yaml": COMPOSE, "haproxy.cfg": HAPROXY };
  const { terminals, notes } = await sandbox.run(project, [`(set -e; ${before}; ${UP}) >/dev/null; ${line}`]);
  return { ...terminals[0]!, notes: [...new Set(notes.map(({ id }) => id))].toSorted() };
}

test("with certificates made in the terminal, pika fares as it does with RabbitMQ", async () => {
  const { stdout, notes } = await run(PROJECT, "python clients.py 6671 6672", "bash make-certificates.sh");
  expect(stdout).toBe(PROJECT["pika.txt"]);
  const expected = `certificate-login-refused mechanism-not-offered tls-client-files tls-client-rejected
    tls-no-client-certificate tls-plain-client tls-plain-port tls-strict tls-unknown-ca tls-wrong-name`;
  expect(notes).toEqual(expect.arrayContaining(expected.split(/\s+/)));
  expect(notes).not.toContain("not-amqp");
});

test("with real OpenSSL's certificates and through a proxy, amqplib fares as it does with RabbitMQ", async () => {
  const { stdout } = await run(filesIn(real.folder), "node clients.cjs 7671 6672");
  expect(stdout).toBe(PROJECT["amqplib.txt"]);
});

test("a right program gets no note, and the broker knows its certificate", async () => {
  const hold = `const fs = require("fs"), amqp = require("amqplib");
const [ca, cert, key] = ["ca.pem", "client.pem", "client.key"].map((name) => fs.readFileSync(name));
amqp.connect("amqps://localhost:6671", { ca, cert, key, credentials: amqp.credentials.external() }).then((it) => setTimeout(() => it.close(), 5000));`;
  const list = `${CTL} -q list_connections --no-table-headers user ssl ssl_protocol peer_cert_subject`;
  const { stdout, notes } = await run(
    { ...filesIn(real.folder), "hold.cjs": hold },
    `python clients.py 7671 6672 external; node hold.cjs & sleep 1; ${list}; wait`,
  );
  expect(stdout).toBe(`${recorded("pika", ["external"])}billing\ttrue\ttlsv1.3\tCN=billing,O=Shop\n`);
  expect(notes).toEqual([]);
});

test("a broker's certificate that has expired, signs itself or is not its key's", async () => {
  const both = "python clients.py 6671 6672 good; node clients.cjs 6671 6672 good";
  const line = ["expired", "self-signed", "client"].map((name) => `cp ${name}.pem server.pem; ${both}`).join("; ");
  const { stdout, notes } = await run(filesIn(real.folder), line);
  const failed = "good: SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed:";
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    `${failed} certificate has expired (_ssl.c)`,
    "good: CERT_HAS_EXPIRED: certificate has expired",
    `${failed} self-signed certificate (_ssl.c)`,
    "good: DEPTH_ZERO_SELF_SIGNED_CERT: self-signed certificate",
  ]);
  expect(notes).toEqual(["tls-broker-files", "tls-dates", "tls-self-signed"]);
});

test("the example of the docs works, and so does aio-pika", async () => {
  const page = readFileSync(new URL("../../docs/tls.md", import.meta.url), "utf8");
  const [make, config, start, program] = Array.from(page.matchAll(/^```\w+\n(.*?)^```/gms), ([, block]) => block!);
  const asynchronous = `import asyncio, ssl, aio_pika

async def main():
    url = "amqps://localhost/?auth=external"
    async with await aio_pika.connect(url + "&cafile=ca.pem&certfile=client.pem&keyfile=client.key") as connection:
        channel = await connection.channel()
        queue = await channel.declare_queue(exclusive=True)
        await channel.default_exchange.publish(aio_pika.Message(b"x" * 300_000), queue.name)
        print(len((await queue.get(no_ack=True)).body))
    try:
        await aio_pika.connect(url, ssl_context=ssl.create_default_context())
    except Exception as error:
        print("CERTIFICATE_VERIFY_FAILED" in str(error))

asyncio.run(main())`;
  const request = {
    files: { "rabbitmq.conf": config!, "send.py": program!, "aio.py": asynchronous },
    commands: [`(${make}${start}) >/dev/null; python send.py; python aio.py`],
    packages: await coursePackages(openCourse(BUNDLED_COURSE_DIR)),
    untilSeconds: 60,
    seed: 1,
  };
  const { terminals } = await sandbox.page.evaluate((each) => window.sandbox.run(each), request);
  expect(terminals[0]!.stdout, terminals[0]!.stderr).toBe("Connected\n300000\nTrue\n");
});

test("in a live terminal, each key is a new secret", async () => {
  const make =
    "openssl req -x509 -newkey rsa:1024 -nodes -subj /CN=a -out a.pem; openssl x509 -in a.pem -noout -modulus";
  const line = `${make}; openssl verify -CAfile a.pem a.pem`;
  const outputs = [await runInTerminal(sandbox.page, {}, line), await runInTerminal(sandbox.page, {}, line)];
  for (const output of outputs) expect(output).toContain("a.pem: OK");
  expect(new Set(outputs.join("").match(/Modulus=\w+/g)).size).toBe(2);
});
