import { expect, test } from "vitest";
import { loadLesson, openCourse } from "../../cli/course/course";
import type { Language } from "../../sandbox/languages/languages";
import { useSandbox } from "../support/sandbox";
import { Scratch } from "../support/site";

const sandbox = useSandbox();

const COMPOSE = `services:
  rabbitmq:
    image: rabbitmq:4.2-management
    healthcheck: { test: rabbitmq-diagnostics -q check_port_connectivity, interval: 5s }
  api:
    build: api
    ports: ["8000:3000"]
    depends_on: { rabbitmq: { condition: service_healthy } }
  worker:
    build: worker
    restart: on-failure
    volumes: ["./data:/data"]
`;

const SHOP = {
  "compose.yaml": COMPOSE,
  "api/Dockerfile":
    'FROM node:20-alpine\nWORKDIR /usr/src/app\nCOPY . .\nRUN npm install amqplib\nCMD ["node", "api.js"]',
  "api/api.js": `require("amqplib").connect("amqp://rabbitmq").then(async (connection) => {
  const channel = await connection.createChannel();
  await channel.assertQueue("orders", { durable: true });
  process.on("SIGTERM", () => process.exit(0));
  require("http").createServer((request, response) => request.on("data", (body) => {
    channel.sendToQueue("orders", body);
    response.writeHead(202).end('{"accepted": true}');
  })).listen(3000);
});`,
  "worker/Dockerfile":
    'FROM python:3.12-slim\nWORKDIR /usr/src/app\nRUN pip install pika\nCOPY worker.py .\nCMD ["python", "-u", "worker.py"]',
  "worker/worker.py": `import json, pika, sqlite3
channel = pika.BlockingConnection(pika.ConnectionParameters("rabbitmq", heartbeat=5)).channel()
channel.queue_declare("orders", durable=True)
database = sqlite3.connect("/data/shop.db")
database.execute("create table if not exists orders (item)")
for method, _, body in channel.consume("orders"):
    with database:
        database.execute("insert into orders values (?)", [json.loads(body)["item"]])
    print("saved", json.loads(body)["item"])
    channel.basic_ack(method.delivery_tag)`,
};

test("an image's old tag keeps what the packages of its time need, and a new one does not", async () => {
  const files = {
    "old.py": `import ast, asyncio, collections, pkgutil
from cgi import parse_header
loop = asyncio.get_event_loop()
text = loop.run_until_complete(asyncio.sleep(0, "slept", loop=loop))
word = ast.parse("'a'").body[0].value
print(text, asyncio.Queue(2, loop=loop).maxsize, isinstance(word, ast.Str), isinstance(word, ast.Num), word.s)
print(ast.dump(ast.Str("b")), isinstance({}, collections.Mapping), pkgutil.get_loader("none"), parse_header("a/b; C=d"))`,
    "old.js": `require("amqplib").connect("amqp://localhost?frameMax=4096").then(
  (connection) => connection.close().then(() => console.log("accepted")), () => console.log("refused"));`,
  };
  const python = (tag: string) => `docker run -v .:/lab python:${tag} python /lab/old.py`;
  const node = (tag: string) =>
    `docker run -d --name mq -p 5672:5672 rabbitmq:${tag} >id; sleep 6; node old.js; docker rm -f mq >id`;
  const line = [python("3.8-slim"), python("3"), node("3-management"), node("4.1")].join("; ");
  const [terminal] = (await sandbox.run(files, [line])).terminals;
  expect(terminal).toMatchObject({
    stdout: "slept 2 True False a\nConstant(value='b') True None ('a/b', {'c': 'd'})\naccepted\nrefused\n",
    stderr: expect.stringContaining("No module named 'cgi'"),
  });
});

test("nodemon takes its options and settings, and keeps its container up after a crash", async () => {
  const files = {
    "app.js": "console.log(process.env.MODE, process.argv.slice(2)); process.exit(1);",
    "dev.json": '{ "exec": "node app.js", "env": { "MODE": "dev" } }',
  };
  const lines = [
    "nodemon -L --watch src app.js -e js,json one; nodemon --config dev.json -- -L; echo $?",
    "docker run -d --name app -v .:/app -w /app node:22 nodemon -x node app.js >id; sleep 1",
    "docker logs app; docker stop app; docker inspect -f '{{.State.ExitCode}}' app",
  ];
  const [terminal] = (await sandbox.run(files, [lines.join("; ")])).terminals;
  expect(terminal!.stdout).toMatch(
    /^undefined \[ 'one' ]\ndev \[ '-L' ]\n1\nundefined \[]\n.*app crashed.*\napp\n143\n$/,
  );
});

async function check(checks: Record<string, string>, language: Language = "python") {
  const bodies = Object.entries(checks).map(
    ([id, body]) => `check("${id}", { title: "It", points: 1 }, async (lab) => {${body}});`,
  );
  using course = new Scratch().write({
    "course.yaml":
      "format: 1\nid: test\ntitle: Test\ndescription: Test.\nchapters:\n  - { title: One, lessons: [one] }",
    "one/lesson.mdx": "---\ntitle: One\nsummary: One.\nminutes: 1\n---\n\nText.",
    "one/checks.ts": `import { check } from "warren-lab/checks";
function same(found: unknown, wanted: unknown) {
  if (JSON.stringify(found) !== JSON.stringify(wanted)) throw new Error("Found " + JSON.stringify(found));
}
${bodies.join("\n")}`,
  });
  const lesson = await loadLesson(openCourse(course.dir), "one");
  const verdict = await sandbox.check({ lesson, language, files: SHOP, answers: {}, seed: 1 });
  return verdict.checks.map(({ outcome, message }) => `${outcome} ${message}`.trim());
}

test("in a container, localhost is the container, and only the packages that it installed are there", async () => {
  const { terminals } = await sandbox.run(
    {
      "compose.yaml": `${COMPOSE.slice(0, COMPOSE.indexOf("  api:"))}  app:
    build: .
    depends_on: { rabbitmq: { condition: service_healthy } }`,
      Dockerfile:
        'FROM python:3.12-slim\nWORKDIR /app\nRUN pip install pika\nCOPY main.py .\nCMD ["python", "-u", "main.py"]',
      "main.py": `import pika
try:
    import dotenv
except ModuleNotFoundError as error:
    print(error)
for host in ["localhost", "rabbitmq"]:
    try:
        pika.BlockingConnection(pika.ConnectionParameters(host)).close()
        print(host, "answers")
    except pika.exceptions.AMQPConnectionError:
        print(host, "does not answer")`,
    },
    ["docker compose up -d && sleep 1 && docker compose logs --no-log-prefix app"],
  );
  expect(terminals[0]).toMatchObject({
    stdout: "No module named 'dotenv'\nlocalhost does not answer\nrabbitmq answers\n",
    stderr: expect.stringContaining("Python 3.14 runs here in place of python:3.12-slim"),
  });
});

test("a check brings a system up, calls it, reads its database and breaks it", async () => {
  const scenario = `await lab.compose.up({ scale: { worker: 2 } });
    await lab.advance("5s");
    const [first, second] = lab.compose.containers("worker");
    same([first.restarts > 0, first.state, lab.events("socket.refused", first).at(-1).why.cause], [true, "running", "booting"]);
    const order = (item: string) => lab.http("localhost:8000/orders", { json: { item } });
    const { status, json } = await order("tea");
    same([status, json], [202, { accepted: true }]);
    await order("jam");
    await lab.expect(second).toPrint("saved", "");
    same([lab.compose.logs("worker").filter((line) => line.startsWith("saved")).length, lab.deliveries(first).length], [2, 1]);
    same(await lab.sql("data/shop.db", "select item from orders where item > ?", "k"), [{ item: "tea" }]);
    same(lab.events("consumer.added", first)[0].source, { file: "worker/worker.py", line: 6 });
    same(lab.published()[0].source, { file: "api/api.js", line: 6 });

    await first.freeze();
    await lab.advance("20s");
    same(lab.events("connection.closed", first).map(({ reason }) => reason), ["heartbeat"]);
    const { restarts } = second;
    await second.crash();
    await lab.advance("1s");
    same([second.restarts, second.state], [restarts + 1, "running"]);

    const api = lab.compose.container("api");
    const began = lab.now;
    await api.stop();
    same([api.exitCode, lab.now - began < 1000], [0, true]);
    await second.stop();
    same([second.exitCode, lab.now - began > 10_000], [137, true]);
    await order("late");`;
  expect(await check({ scenario })).toEqual([
    expect.stringContaining("failed POST localhost:8000/orders failed: nothing listens on port 8000"),
  ]);
});

test("a shell line lets a broker boot unless told not to, and another image is not gradable", async () => {
  const line = "docker run -d -p 5672:5672 rabbitmq:4.2 && nc -z localhost 5672";
  const outcomes = await check(
    {
      waits: `same((await lab.shell("${line}")).exitCode, 0);`,
      races: `same((await lab.with({ waitForBoot: false }).shell("${line}")).exitCode, 1);`,
      other: 'lab.writeFile("compose.yaml", "services: { db: { image: postgres } }"); await lab.compose.up();',
      table: 'lab.writeFile("empty.db", ""); await lab.sql("empty.db", "select * from orders");',
    },
    "javascript",
  );
  expect(outcomes).toEqual([
    "passed",
    "passed",
    expect.stringMatching(/^not-gradable The project needs the image postgres/),
    expect.stringMatching(/^failed [^]*no such table: orders/),
  ]);
});
