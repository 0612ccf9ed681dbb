import { zipSync } from "fflate";
import { beforeAll, describe, expect, test } from "vitest";
import { openCourse } from "../../cli/course/course";
import { coursePackages } from "../../cli/packages/course-packages";
import { bundleWheel } from "../../cli/packages/python-bundle";
import { BUNDLED_COURSE_DIR } from "../../cli/paths";
import { encodeText } from "../../sandbox/bytes/text";
import type { Files } from "../../sandbox/lesson/files";
import type { Package } from "../../sandbox/packages/package";
import { Bundle } from "../../sandbox/runtimes/bundle";
import { useSandbox } from "../support/sandbox";

const sandbox = useSandbox();
let packages: Package[];
beforeAll(async () => void (packages = await coursePackages(openCourse(BUNDLED_COURSE_DIR))));

async function run(files: Files, commands: string[], offered = packages) {
  const request = { files, commands, packages: offered, untilSeconds: 30, seed: 1 };
  return (await sandbox.page.evaluate((each) => window.sandbox.run(each), request)).terminals;
}

test("packages and their entry points are listed without a download", async () => {
  const undownloadable = packages.map((each) => (each.bundle ? { ...each, bundle: "packages/none.zip" } : each));
  const source = `import pika
from importlib.metadata import distributions, entry_points, version
print(entry_points(group="console_scripts")["flask"].value, version("pika"), len(list(distributions())) > 20)`;
  const [terminal] = await run({ "main.py": source }, ["python main.py"], undownloadable);
  expect(terminal).toMatchObject({ stdout: "flask.cli:main 1.4.4 True\n", stderr: "" });
});

test("a built-in package that the host has not installed is not found", async () => {
  const probe = "import importlib.util as u, pika; print(u.find_spec('dotenv')); import dotenv";
  const [terminal] = await run({}, [`pip uninstall -y python-dotenv >log; python -c "${probe}"`]);
  expect(terminal).toMatchObject({ stdout: "None\n", stderr: expect.stringMatching(/No module named 'dotenv'\n$/) });
});

test("Flask, behind its reloader, answers requests and publishes", async () => {
  const app = `import flask, pika
app = flask.Flask(__name__)
@app.post("/<queue>")
def send(queue):
    with pika.BlockingConnection() as connection:
        connection.channel().queue_declare(queue, durable=True)
    return flask.render_template_string("{{ queue }} {{ body }}", queue=queue, body=flask.request.json["body"])
app.run(host="0.0.0.0", debug=True)`;
  const client = `import requests, importlib.metadata as metadata
print(requests.post("http://localhost:5000/jobs", json={"body": "<é>"}).text, metadata.version("Flask")[0])`;
  const terminals = await run({ "app.py": app, "client.py": client }, ["python app.py", "sleep 1; python client.py"]);
  expect(terminals[0]!.stderr).toContain('"POST /jobs HTTP/1.1" 200');
  expect(terminals[1]).toMatchObject({ stdout: "jobs &lt;é&gt; 3\n", stderr: "" });
});

test("FastAPI under uvicorn validates a body and passes it through aio-pika", async () => {
  const app = `import aio_pika, fastapi, pydantic
app = fastapi.FastAPI()
class Order(pydantic.BaseModel):
    count: int
@app.get("/")
def in_a_thread(): return "up"
@app.post("/")
async def order(order: Order):
    async with await aio_pika.connect_robust() as connection:
        channel = await connection.channel()
        queue = await channel.declare_queue("orders", durable=True)
        await channel.default_exchange.publish(aio_pika.Message(order.model_dump_json().encode()), "orders")
        return (await queue.get()).body.decode()`;
  const curl = `curl -s localhost:8000; curl -s -H 'content-type: application/json' -d '{"count":"2"}' localhost:8000`;
  const terminals = await run({ "app.py": app }, ["uvicorn app:app", `sleep 1; ${curl}`]);
  expect(terminals[0]!.stderr).toContain("Application startup complete");
  expect(terminals[1]!.stdout).toBe('"up""{\\"count\\":2}"');
});

test("Celery's default pool runs tasks in forked children, which keep numpy, and it shuts down warmly", async () => {
  const tasks = `import celery, numpy, os
app = celery.Celery("tasks", broker="pyamqp://", backend="rpc://")
parent = os.getpid()
@app.task
def norm(vector): return float(numpy.linalg.norm(vector)), os.getppid() == parent`;
  const main = "import tasks\nprint([tasks.norm.delay([3 * n, 4 * n]).get(timeout=20) for n in (1, 2)])";
  const [terminal] = await run({ "tasks.py": tasks, "main.py": main }, [
    "celery -A tasks worker >log 2>&1 & python main.py; kill $!; wait; cat log",
  ]);
  expect(terminal!.stdout).toMatch(/^\[\[5.0, True\], \[10.0, True\]\]\n[^]*\(prefork\)[^]*Warm shutdown/);
  expect(terminal!.exitCode).toBe(0);
});

test("pytest captures output, and explains a failed assertion", async () => {
  const tests = `def test_one(tmp_path, capfd):
    print("a")
    assert capfd.readouterr().out == "a\\n" and tmp_path.is_dir()
def test_two(): assert [1, 2] == [1, 3]`;
  const [terminal] = await run({ "test_it.py": tests }, ["pytest -q"]);
  expect(terminal).toMatchObject({
    stdout: expect.stringMatching(/At index 1 diff[^]*1 failed, 1 passed/),
    exitCode: 1,
  });
});

describe("a wheel", () => {
  const wheel = (files: Record<string, string>) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, encodeText(text)])));
  const EXTENSION = { "fast/_speed.cpython-314-x86_64-linux-gnu.so": "\x7fELF" };

  test("is laid out as pip would, compiled, and rid of machine code that it can do without", async () => {
    const { bytes, ...listed } = await bundleWheel(
      wheel({
        ...EXTENSION,
        "fast/__init__.py": "try:\n    from ._speed import go\nexcept ImportError:\n    go = print\n",
        "fast/old.py": "print 'Python 2'",
        "fast-1.data/purelib/extra.py": "",
        "fast-1.dist-info/entry_points.txt": "[console_scripts]\r\ngo=fast:go\r\n\r\n[pytest11]\r\nfast = fast\r\n",
      }),
    );
    expect(listed).toEqual({
      modules: ["fast", "extra"],
      commands: { go: "fast:go" },
      plugins: ["pytest11 fast = fast"],
    });
    const { folders } = new Bundle(bytes);
    expect([...folders.get("fast")!]).toEqual(["__init__.py", "old.py", "__pycache__"]);
    expect([...folders.get("fast/__pycache__")!]).toEqual(["__init__.cpython-314.pyc"]);
  });

  test("that needs machine code is refused, with the file's name", async () => {
    const needy = wheel({ ...EXTENSION, "fast/__init__.py": "from ._speed import go" });
    await expect(bundleWheel(needy)).rejects.toThrow(/needs machine code \(fast\/_speed/);
  });
});
