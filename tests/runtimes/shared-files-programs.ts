/** Each prints the same in the sandbox as on the computer that runs the tests. */
export const AS_NATIVE: Record<string, { files: Record<string, string>; line: string }> = {
  "local time": {
    files: {
      "main.py": `import datetime, time
print(time.tzname, time.timezone, time.altzone, time.daylight)
for moment in (1_700_000_000, 1_720_000_000, 1_730_611_800):
    local = time.localtime(moment)
    print(time.strftime("%F %T %Z %z", local), local.tm_isdst, time.mktime(local))
    print(datetime.datetime.fromtimestamp(moment).astimezone(), datetime.datetime(2024, 3, 10, 2, 30).timestamp())`,
      "main.js": `const date = new Date(2024, 6, 1, 23, 30);
console.log(date, String(date), date.getDay(), date.getTimezoneOffset(), date.toLocaleString("en-GB"));
date.setMonth(0);
console.log(date, date.getHours(), new Intl.DateTimeFormat("en-GB", { timeStyle: "short" }).format(date));
for (const text of ["2024-03-10T02:30", "2024-03-10", "2024-03-10 12:00:00", "March 7, 2024", "2024-03-10T02:30+01:00", "x"]) console.log(Date.parse(text));`,
    },
    line: `for TZ in America/New_York Australia/Sydney Asia/Kolkata; do export TZ; python3 main.py; node main.js; done
      for TZ in CET-1CEST,M3.5.0,M10.5.0/3 UTC+3 America/Sao_Paulo; do python3 main.py; done`,
  },

  "shared maps, times, modes and locks that wait": {
    files: {
      "main.py": `import fcntl, mmap, os, shutil, sys, tempfile, time
me = int(sys.argv[1])
with open("map", "r+b") as file:
    memory = mmap.mmap(file.fileno(), 4)
memory[me] = ord("a") + me
while memory[:2] != b"ab":
    time.sleep(0.01)
if me:
    with open("lock", "w") as lock:
        while not os.path.exists("held"):
            time.sleep(0.01)
        fcntl.lockf(lock, fcntl.LOCK_EX)
        print(open("held").read(), open("map").read())
    os.utime("map", (1000, 2000.5))
    os.chmod("map", 0o640)
    status = os.stat(shutil.copy2("map", "copy"))
    print(status.st_mtime, oct(status.st_mode), os.path.samefile("map", "copy"))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(dir=folder) as file:
        print(file.write(b"gone"), file.seek(0), file.read(), os.listdir(folder))
else:
    lock = open("lock", "w")
    fcntl.lockf(lock, fcntl.LOCK_EX)
    with open("held", "w") as file:
        time.sleep(0.2)
        file.write("written under the lock")`,
    },
    line: "printf 0000 > map; python3 main.py 0 & python3 main.py 1; wait",
  },

  child_process: {
    files: {
      "main.mjs": `import { exec, execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { promisify } from "node:util";

console.log(await promisify(exec)("echo $WORD; echo b >&2", { env: { WORD: "a" } }));
await promisify(exec)("echo why >&2; exit 3").catch(({ message, code, stderr }) => console.log({ message, code, stderr }));
await promisify(execFile)("nothing", ["x"]).catch(({ message, code, errno }) => console.log(message, code, errno));
await promisify(execFile)("sleep", ["9"], { timeout: 50 }).catch(({ killed, signal, code }) => console.log(killed, signal, code));

const python = spawn("python3", ["-c", "import os; print(input().upper(), os.getpid(), os.getppid())"]);
python.stdin.end("shout\\n");
console.log(String(await python.stdout.toArray().then(Buffer.concat)) === \`SHOUT \${python.pid} \${process.pid}\\n\`);

const log = fs.openSync("log", "w");
fs.writeSync(log, "first\\n");
console.log(await once(spawn("echo", ["second"], { stdio: ["ignore", log, "inherit"] }), "close"));
fs.writeSync(log, "third\\n");
console.log(fs.readFileSync("log", "utf8"));

const child = fork("child.mjs", ["7"]);
child.send({ n: 6 });
console.log((await once(child, "message"))[0]);
child.kill("SIGUSR2");
console.log((await once(child, "message"))[0]);
child.disconnect();
console.log(await once(child, "exit"), child.connected);

const idle = fork("child.mjs");
idle.send({ n: 1 });
await once(idle, "message");
idle.kill();
console.log(await once(idle, "close"));
try { process.kill(idle.pid, 0); } catch (error) { console.log(error.code); }`,
      "child.mjs": `process.on("SIGUSR2", (name) => process.send(name));
process.on("message", ({ n }) => process.send({ product: n * process.argv[2] }));`,
    },
    line: "node main.mjs",
  },

  "fs.watch": {
    files: {
      "main.js": `const fs = require("fs");
const watcher = fs.watch("inbox", (event, name) => (console.log(event, name), watcher.close()));
require("child_process").exec("touch inbox/letter");`,
    },
    line: "mkdir inbox; node main.js",
  },
};

/** Each adds one to a counter, so many times. The Python one holds its lock while it sleeps. */
export const COUNTERS = {
  "count.py": `import sqlite3, sys, time
db = sqlite3.connect("count.db", timeout=60, isolation_level=None)
if sys.argv[2] == "0":
    db.executescript(f"pragma journal_mode = {sys.argv[1]}; create table n(v); insert into n values (0); create table log(v unique)")
for _ in range(int(sys.argv[2])):
    db.execute("begin immediate")
    [(count,)] = db.execute("select v from n")
    time.sleep(0.002)
    db.execute("update n set v = ?", [count + 1])
    db.execute("insert into log values (?)", [str(count) * 200])
    db.execute("commit")
    time.sleep(0.003)`,
  "count.mjs": `import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
const db = new DatabaseSync("count.db"), one = (sql) => Object.values(db.prepare(sql).get())[0];
for (let left = Number(process.argv[2]); left > 0; await sleep(2)) {
  try {
    db.exec("begin immediate");
    const count = one("select v from n");
    db.prepare("update n set v = ?").run(count + 1);
    db.prepare("insert into log values (?)").run(String(count).repeat(200));
    db.exec("commit");
    left--;
  } catch (error) {
    if (error.message !== "database is locked") throw error;
    if (db.isTransaction) db.exec("rollback");
  }
}
if (process.argv[2] === "0") console.log(["select v from n", "select count(*) from log", "pragma integrity_check", "pragma journal_mode"].map(one).join(" "));`,
};

/** Node 20, which runs the tests, has no `node:sqlite`. The output is that of Node 24. */
export const NODE_SQLITE = {
  source: `import { DatabaseSync } from "node:sqlite";
const db = new DatabaseSync(":memory:");
const attempt = (call) => { try { console.log(call()); } catch (error) { console.log(error.name, error.code, error.errcode, error.message); } };
db.exec("create table t(id integer primary key, name text unique, data); create table u(t references t)");
attempt(() => ({ ...db.prepare("insert into t(name, data) values (?, ?)").run("é", Buffer.from("ab")) }));
attempt(() => db.prepare("insert into t(name, data) values (:name, $data) returning id").get({ name: "b", $data: 1.5 }));
attempt(() => db.prepare("select name, data from t").all().map(Object.values));
attempt(() => db.prepare("select * from t where id = ?").get(9));
attempt(() => db.prepare("insert into t(name) values (?)").run("b"));
attempt(() => db.exec("insert into u values (9)"));
attempt(() => db.prepare("select ?").get(true));
attempt(() => db.prepare("select :a").get({ b: 1 }));
attempt(() => db.prepare("selec"));
attempt(() => db.prepare("select 9007199254740993").get());
attempt(() => { const big = db.prepare("select ? + 1 as n"); big.setReadBigInts(true); return big.get(2n ** 60n); });
db.function("twice", (text) => text + text);
db.function("fail", () => { throw new TypeError("mine"); });
db.aggregate("joined", { start: "", step: (all, name) => all + name });
attempt(() => db.prepare("select twice(joined(name)) as s from t").get());
attempt(() => db.exec("select fail()"));
attempt(() => new DatabaseSync("missing/x.db"));
db.close();
attempt(() => db.exec("select 1"));`,
  output: `{ changes: 1, lastInsertRowid: 1 }
[Object: null prototype] { id: 2 }
[ [ 'é', Uint8Array(2) [ 97, 98 ] ], [ 'b', 1.5 ] ]
undefined
Error ERR_SQLITE_ERROR 2067 UNIQUE constraint failed: t.name
Error ERR_SQLITE_ERROR 787 FOREIGN KEY constraint failed
TypeError ERR_INVALID_ARG_TYPE undefined Provided value cannot be bound to SQLite parameter 1.
Error ERR_INVALID_STATE undefined Unknown named parameter 'b'
Error ERR_SQLITE_ERROR 1 near "selec": syntax error
RangeError ERR_OUT_OF_RANGE undefined Value is too large to be represented as a JavaScript number: 9007199254740993
[Object: null prototype] { n: 1152921504606846977n }
[Object: null prototype] { s: 'bébé' }
TypeError undefined undefined mine
Error ERR_SQLITE_ERROR 14 unable to open database file
Error ERR_INVALID_STATE undefined database is not open
`,
};
