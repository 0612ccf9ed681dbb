import fc from "fast-check";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import type { LogEvent } from "../../sandbox/events/log-event";
import { runBesideBroker, type Reply } from "../support/live";
import { useSandbox } from "../support/sandbox";
import { SEED } from "../support/seeds";
import { PYTHON_CASES } from "./python-programs";
import { PROCESS_CASES } from "./python-processes";
import { THREAD_CASES } from "./python-threads";

const sandbox = useSandbox();

const CONNECT = `import pika
connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare("jobs", durable=True)
`;

async function runMain(source: string, options = {}) {
  return (await sandbox.run({ "main.py": source }, ["python main.py"], options)).terminals[0]!;
}

/** The screen ends with the command's exit status. */
async function runLive(source: string, command = "python main.py", replies: Reply[] = []) {
  const { output, events } = await runBesideBroker(
    sandbox.page,
    { "main.py": source },
    [command, "echo status=$?"],
    replies,
  );
  return { screen: stripVTControlCharacters(output).replaceAll("\r", ""), events };
}

describe("as CPython does", () => {
  const cases = { ...PYTHON_CASES, ...THREAD_CASES, ...PROCESS_CASES };
  test.each(Object.entries(cases))("%s", async (_, { files = {}, command = "python main.py", ...expected }) => {
    const { stdout = "", stderr = "", exitCode = 0 } = expected;
    expect((await sandbox.run(files, [command])).terminals[0]).toEqual({
      command,
      stdout,
      stderr: stderr instanceof RegExp ? expect.stringMatching(stderr) : stderr,
      exitCode,
    });
  });
});

describe("pika", () => {
  test("a blocking consumer keeps its heartbeats up and gets what another process sends", async () => {
    const { terminals, queues } = await sandbox.run(
      {
        "worker.py": `${CONNECT}
def work(ch, method, properties, body):
    print(len(body), properties.headers)
    connection.add_callback_threadsafe(lambda: ch.basic_ack(method.delivery_tag))
channel.basic_consume("jobs", work)
channel.start_consuming()`,
        "send.py": `${CONNECT}
channel.confirm_delivery()
connection.sleep(300)
channel.basic_publish("", "jobs", b"x" * 1_000_000, pika.BasicProperties(headers={"n": 1}))`,
      },
      ["python worker.py", "python send.py"],
      { untilSeconds: 400 },
    );
    expect(terminals).toMatchObject([
      { stdout: "1000000 {'n': 1}\n", stderr: "", exitCode: null },
      { stderr: "", exitCode: 0 },
    ]);
    expect(queues).toEqual([{ name: "jobs", ready: 0, unacked: 0 }]);
  });

  const CALLBACKS = `
def on_channel(channel):
    def on_declared(_):
        channel.basic_publish("", "jobs", "hi")
        channel.basic_consume("jobs", lambda *args: (print(args[3]), channel.connection.close()), auto_ack=True)
    channel.queue_declare("jobs", durable=True, callback=on_declared)
def on_open(connection):
    connection.channel(on_open_callback=on_channel)
`;
  test.each([
    [
      "SelectConnection",
      `import pika${CALLBACKS}
connection = pika.SelectConnection(on_open_callback=on_open, on_close_callback=lambda *_: connection.ioloop.stop())
connection.ioloop.start()`,
    ],
    [
      "AsyncioConnection",
      `import asyncio\nfrom pika.adapters.asyncio_connection import AsyncioConnection${CALLBACKS}
async def main():
    closed = asyncio.Event()
    AsyncioConnection(on_open_callback=on_open, on_close_callback=lambda *_: closed.set())
    await closed.wait()
asyncio.run(main())`,
    ],
  ])("%s", async (_, source) => {
    expect(await runMain(source)).toMatchObject({ stdout: "b'hi'\n", stderr: "", exitCode: 0 });
  });

  test("a wrong port and an unknown host fail as they do on a laptop", async () => {
    const connect = (options: string) =>
      runMain(`import pika\npika.BlockingConnection(pika.ConnectionParameters(${options}))`);
    expect((await connect("port=5673")).stderr).toMatch(/\npika.exceptions.AMQPConnectionError.*\n$/);
    for (const host of ["rabbitmq", "localhost:5672", "127.0.0.1:5672", "amqp://localhost", "127.0.0.999", ""]) {
      expect((await connect(`"${host}"`)).stderr, host).toMatch(
        /\nsocket.gaierror: \[Errno -2\] Name or service not known\n$/,
      );
    }
  });

  test("a loop that polls, and one that only watches the clock, both see time pass", async () => {
    const { stdout } = await runMain(`${CONNECT}import time
start = time.time()
while time.time() < start + 20: connection.process_data_events()
while time.time() < start + 22: pass
print(round(time.time() - start))`);
    expect(stdout).toBe("22\n");
  });

  test("a database that is opened for each row is not sent to the machine for each", async () => {
    const { stdout, stderr } = await runMain(`import sqlite3, contextlib
for n in range(500):
    with contextlib.closing(sqlite3.connect("rows.db")) as db, db:
        db.execute("create table if not exists t (body)")
        db.execute("insert into t values (?)", ["x" * 12000])
print(sqlite3.connect("rows.db").execute("select count(*) from t").fetchone())`);
    expect([stdout, stderr]).toEqual(["(500,)\n", ""]);
  });

  test("a write is traced to the innermost of the learner's lines, through C, callbacks and odd file names", async () => {
    const { events } =
      await runLive(`${CONNECT}open("café.py", "w").write("def post(c, body):\\n  c.basic_publish('', 'jobs', body)")
import café, functools
list(map(functools.partial(café.post, channel), "ab"))
exec(compile("channel.basic_publish('', 'jobs', 'c')", "\\udce9", "exec"))
def reply(channel, *_):
    channel.basic_publish("", "nowhere", "d"); channel.stop_consuming()
channel.basic_consume("jobs", reply); channel.start_consuming()`);
    const places = events.flatMap((event) => (event.type === "message.published" ? [event.source] : []));
    expect(places.map((place) => `${place?.file}:${place?.line}`)).toEqual([
      "café.py:2",
      "café.py:2",
      "main.py:8",
      "main.py:10",
    ]);
  });

  test("events name the learner's line, and so does the error that ends a program", async () => {
    const { events } = await runLive(`${CONNECT}channel.basic_publish("", "jobs", "a")\nchannel.queue_declare("jobs")`);
    expect(events.find((event) => event.type === "message.published")).toMatchObject({
      source: { file: "main.py", line: 5 },
    });
    expect(events.find((event) => event.type === "process.ended")).toMatchObject({
      exitCode: 1,
      error: { name: "pika.exceptions.ChannelClosedByBroker", source: { file: "main.py", line: 6 } },
    });
  });
});

describe("threads", () => {
  const PUBLISHERS = `import pika, threading
def connect(): return pika.BlockingConnection().channel()
def first(channel):
    for _ in range(20): channel.basic_publish("", "jobs", "a")
def second(channel):
    for _ in range(20): channel.basic_publish("", "jobs", "b")
def run(*channels):
    for work, channel in zip([first, second], channels): threading.Thread(target=work, args=(channel,)).start()
`;

  test("slow work in a thread leaves the heartbeats going", async () => {
    const { stdout, stderr } = await runMain(`import pika, threading, time
connection = pika.BlockingConnection(pika.ConnectionParameters(heartbeat=1))
channel = connection.channel()
channel.queue_declare("jobs", durable=True)
channel.basic_publish("", "jobs", "a")
def work(tag):
    time.sleep(10)
    connection.add_callback_threadsafe(lambda: (channel.basic_ack(tag), channel.stop_consuming()))
channel.basic_consume("jobs", lambda _, method, *rest: threading.Thread(target=work, args=(method.delivery_tag,)).start())
channel.start_consuming()
print(channel.queue_declare("jobs", durable=True).method.message_count, connection.is_open)`);
    expect([stdout, stderr]).toEqual(["0 True\n", ""]);
  });

  test("a connection that two threads publish on goes wrong, and one each does not", async () => {
    expect((await runMain(`${PUBLISHERS}run(*[connect()] * 2)`)).stderr).toMatch(/StreamLostError|ConnectionClosed/);
    expect((await runMain(`${PUBLISHERS}run(connect(), connect())`)).stderr).toBe("");
  });

  test("each thread's writes keep their own line", async () => {
    const { events } = await runLive(`${PUBLISHERS}run(connect(), connect())`);
    const lines = events.flatMap((event) => (event.type === "message.published" ? [event.source?.line] : []));
    expect(lines.toSorted((a, b) => a! - b!)).toEqual([...Array(20).fill(4), ...Array(20).fill(6)]);
  });

  test("fifty runs with one seed give one trace, and another seed another", async () => {
    const source = `import pika, threading, time
trace = []
def work(name):
    channel = pika.BlockingConnection().channel()
    for step in range(6000):
        if step % 1000 == 0:
            channel.basic_publish("", "jobs", name)
            trace.append(f"{name}{time.time():.3f}")
threads = [threading.Thread(target=work, args=(name,)) for name in "abc"]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(*trace)`;
    const traces = new Set<string>();
    for (let run = 0; run < 50; run++) traces.add((await runMain(source)).stdout);
    expect([...traces].map((trace) => trace.split(" ").length)).toEqual([18]);
    expect(traces).not.toContain((await runMain(source, { seed: 2 })).stdout);
  });

  test("killing a threaded program leaves a clean worker", async () => {
    const source = `import logging, sys, threading, time
print(threading.active_count(), sys.monitoring.get_events(4), logging._lock.locked())
for _ in range(5): threading.Thread(target=lambda: logging._lock.acquire() and time.sleep(50)).start()
threading.Thread(target=lambda: [time.sleep(1) for _ in range(999)]).start()
time.sleep(999)`;
    for (let run = 0; run < 4; run++) {
      expect(await runMain(source, { untilSeconds: 5 })).toMatchObject({ stdout: "1 0 False\n", stderr: "" });
    }
  });
});

describe("with other processes", () => {
  test.each(["HTTPServer", "ThreadingHTTPServer"])("%s answers urllib and curl", async (server) => {
    const { terminals } = await sandbox.run(
      {
        "server.py": `from http.server import *
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200); self.end_headers(); self.wfile.write(body.upper())
${server}(("", 8000), Handler).serve_forever()`,
        "client.py": `from urllib.request import urlopen\nprint(urlopen("http://localhost:8000", b"abc").read())`,
      },
      ["python server.py", "python client.py; curl -s -d def localhost:8000", "python server.py"],
      { untilSeconds: 5 },
    );
    expect(terminals[0]!.stderr).toMatch(/^(127.0.0.1 - - \[.*\] "POST \/ HTTP\/1.1" 200 -\n){2}$/);
    expect(terminals[1]).toMatchObject({ stdout: "b'ABC'\nDEF", stderr: "" });
    expect(terminals[2]!.stderr).toMatch(/OSError: \[Errno 98\] Address already in use\n$/);
  });

  test("a file that one running program appends to reaches another that has it open", async () => {
    const { terminals } = await sandbox.run(
      {
        "writer.py": `import time\nlog = open("log", "a")\nfor n in range(99):\n    print(n, file=log, flush=True); time.sleep(1)`,
        "reader.py": `import time\nlog = open("log")\ntime.sleep(2.5)\nprint(log.read().split())`,
      },
      ["python writer.py", "python reader.py"],
      { untilSeconds: 5 },
    );
    expect(terminals[1]!.stdout).toBe("['0', '1', '2']\n");
  });
});

test("after any file operations, the next program sees what the last one saw", async () => {
  const path = fc.constantFrom("'a'", "'b'", "'d'", "'d/a'", "'d/e'", "'d/e/a'");
  const operation = fc.oneof(
    fc
      .tuple(path, fc.constantFrom("wb", "ab", "r+b"))
      .map(([file, mode]) => `f = open(${file}, "${mode}", 0); f.write(b"xy")`),
    fc.tuple(path, path).map(([from, to]) => `os.replace(${from}, ${to})`),
    fc
      .tuple(fc.constantFrom("os.makedirs", "os.remove", "os.rmdir", "shutil.rmtree"), path)
      .map(([call, file]) => `${call}(${file})`),
    fc.constantFrom(
      "f.write(bytes([200]))",
      "f.seek(1)",
      "f.seek(9)",
      "f.truncate(0)",
      "f.truncate(3)",
      "time.sleep(1)",
    ),
  );
  const show = `import pathlib\nprint(sorted((str(p), p.is_file() and p.read_bytes()) for p in pathlib.Path().rglob("*") if not p.suffix))`;
  const agree = fc.asyncProperty(fc.array(operation, { minLength: 40, maxLength: 60 }), async (operations) => {
    const steps = operations.map((line) => `with suppress(OSError, NameError): ${line}`).join("\n");
    const main = `import os, shutil, time\nfrom contextlib import suppress\n${steps}\nimport show`;
    const { terminals } = await sandbox.run({ "main.py": main, "show.py": show }, ["python main.py && python show.py"]);
    expect(terminals[0]).toMatchObject({ stderr: "", exitCode: 0 });
    const [inside, outside] = terminals[0]!.stdout.split("\n");
    expect(outside).toBe(inside);
  });
  await fc.assert(agree, { seed: SEED, numRuns: 25 });
});

describe("time and chance", () => {
  test("every clock follows the virtual one, and no two readings are equal", async () => {
    const { stdout } = await runMain(`import datetime, time, uuid
clocks = [time.time, time.monotonic, time.perf_counter, lambda: datetime.datetime.now().timestamp(),
          lambda: time.mktime(time.localtime()), lambda: uuid.uuid1().time / 1e7]
before = [clock() for clock in clocks]
time.sleep(100)
print({round(clock() - start) for clock, start in zip(clocks, before)}, time.strftime("%Z %z"))
print(all(clock() < clock() for clock in clocks[:3]))`);
    expect(stdout).toBe("{100} UTC +0000\nTrue\n");
  });

  test("the seed decides all chance", async () => {
    const source = `import os, random, secrets, time, uuid
print(random.random(), uuid.uuid4(), os.urandom(8).hex(), secrets.token_hex(), random.Random().random(), open("/dev/urandom", "rb").read(8).hex())
print(hash("a"), id(object()), list({"a", "b", "c"}), time.time())`;
    const { stdout } = await runMain(source, { seed: 1 });
    await sandbox.forgetLearner();
    expect((await runMain(source, { seed: 1 })).stdout).toBe(stdout);
    const other = (await runMain(source, { seed: 2 })).stdout.split("\n")[0]!.split(" ");
    expect(other).toHaveLength(6);
    for (const value of other) expect(stdout).not.toContain(value);
  });
});

describe("in a terminal", () => {
  test("input() waits for a line, and Ctrl+C interrupts a consumer", async () => {
    const { screen } = await runLive(
      `${CONNECT}print("Hello", input("Name? "))\nchannel.basic_consume("jobs", print)\nprint("waiting")\nchannel.start_consuming()`,
      "python main.py",
      [
        ["Name? ", "Ana\r"],
        ["waiting", "\x03"],
      ],
    );
    expect(screen).toMatch(/Hello Ana\n[^]*line 8, in <module>[^]*\nKeyboardInterrupt\n[^]*status=130/);
    expect(screen).not.toContain("_warren");
  });

  test.each([
    [
      "an endless publisher",
      `${CONNECT}try:\n    print("go")\n    while True: channel.basic_publish("", "none", "x")\nexcept KeyboardInterrupt:\n    print("tidy")`,
    ],
    [
      "asyncio's signal handler",
      `import asyncio, signal
async def main():
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, stop.set)
    print("go")
    await stop.wait()
    print("tidy")
asyncio.run(main())`,
    ],
  ])("Ctrl+C reaches %s", async (_, source) => {
    const { screen } = await runLive(source, "python main.py", [["go\r\n", "\x03"]]);
    expect(screen).toMatch(/tidy\n[^]*status=0/);
  });

  test("python alone is an interactive prompt", async () => {
    const { screen } = await runLive("", "python", [
      [">>> ", "6 * 7\r"],
      ["42", "exit(3)\r"],
    ]);
    expect(screen).toContain("status=3");
  });
});

describe("what the sandbox lacks", () => {
  const featuresOf = (events: LogEvent[]) =>
    events.flatMap((event) => (event.type === "process.unsupported" ? [event.feature] : []));

  test.each([
    [
      "a TLS server",
      "import socket, ssl\nssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).wrap_socket(socket.socket(), server_side=True)",
    ],
    [
      "one connection in two processes",
      `${CONNECT}import os\nos.wait() if os.fork() else channel.basic_publish("", "jobs", "a")`,
    ],
    ["the tzdata package", "import zoneinfo\nzoneinfo.ZoneInfo('Europe/Oslo')"],
    ["the readline package", "import readline"],
    ["the resource package", "import resource"],
    ["the requests package", "import requests"],
    ["the aio_pika package", "from aio_pika.abc import AbstractChannel"],
  ])("%s (%#)", async (feature, source) => {
    const { screen, events } = await runLive(source);
    expect(screen).toContain(`cannot use ${feature}`);
    expect(featuresOf(events)).toContain(feature);
  });

  test("a typo, an optional import and platform's probing are not unsupported", async () => {
    const { screen, events } = await runLive(
      "import platform, uuid, webbrowser\nassert webbrowser.open('http://localhost') is False\nplatform.platform(), platform.processor(), uuid.getnode()\ntry:\n    import numpy\nexcept ImportError:\n    pass\nimport pikka",
    );
    expect(screen).toContain("ModuleNotFoundError: No module named 'pikka'");
    expect(featuresOf(events)).toEqual([]);
  });

  test("a program that eats memory is told the limit, and the next one runs", async () => {
    const hog = await runMain("hoard = []\nwhile True: hoard.append(bytes(4_000_000))");
    expect(hog.stderr).toMatch(/line 2[^]*MemoryError\n\nA Python program may use 512 MiB/);
    expect((await runMain("print('fine')")).stdout).toBe("fine\n");
  });
});

test("a program meets nothing of the ones before it, whether they ended or were killed", async () => {
  const source = `import builtins, json, os, sys, time
print(hasattr(json, "mark"), "MARK" in os.environ, os.path.exists("/tmp/mark"), "wave" in sys.modules, os.open("main.py", 0))
import wave
json.mark = os.environ["MARK"] = "x"
open("/tmp/mark", "w")
try:
    open(sys.path[1], "w")
except OSError as error:
    print(error.strerror)
os.close(1)
time.sleep(float(sys.argv[1]))`;
  for (const seconds of [0, 999, 0, 999, 0, 0]) {
    const { terminals } = await sandbox.run({ "main.py": source }, [`python main.py ${seconds}`]);
    expect(terminals[0]).toMatchObject({ stdout: "False False False False 3\nRead-only file system\n", stderr: "" });
  }
});
