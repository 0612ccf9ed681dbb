import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { isUnfinished } from "../../sandbox/shell/syntax";
import { descriptorOf } from "../../sandbox/languages/languages";
import { SEED } from "../support/seeds";
import { testShell } from "../support/shell";

test.each([
  ["echo $A | grep -E '^(a+)+b'", 1],
  ["echo $A | grep 'a*a*a*a*a*a*a*a*a*a*b'", 1],
  ["echo $A | grep -P '^(a+)+(?=b)'", 2],
  ["[[ $A =~ ^(a|a)*b ]]", 1],
  ["[[ $A == *a*a*a*a*a*a*a*a*a*a*b ]]", 1],
  ["touch $A; ls *a*a*a*a*a*a*a*a*a*a*b", 2],
  ["[ ${A%%*a*a*a*a*a*a*a*a*a*b} = ${A//*a*a*a*a*a*a*a*a*a*b/x} ]", 0],
])("a pattern that would backtrack for years ends: %s", async (line, status) => {
  expect((await testShell().run(`A=${"a".repeat(200)}; ${line}`)).status).toBe(status);
});

describe("what the shell lacks or cannot read", () => {
  test.each([
    ["declare -i a=1", "does not have declare -i"],
    ["x='a[x]'; echo ${a[x]}", "recursion level exceeded"],
    ["a=({1..100000}); a+=(x)", "at most 100000 elements"],
    ["cat <(echo a)", "does not have process substitution"],
    ["echo a 3> x", "does not have file descriptors"],
    ["trap 'echo' DEBUG", "does not have trap on DEBUG"],
    ["echo )", "syntax error near unexpected token ')'"],
    ["echo $(echo 'a)", "unterminated"],
    ["bash bad.sh", "bad.sh: line 3: syntax error"],
    ["echo $((1/0))", "division by 0"],
    ["ls -Z", "unknown option '-Z'"],
    ["$ python send.py", "stands for the prompt"],
    ["send.py", "type: python send.py"],
    ["./send.py", "#!/usr/bin/env python"],
    ["set A=1", "export A=1"],
    ["echo\u00a0a", "no-break space"],
    ["echo '{“name”: 1}' > package.json; npm install", "Line 1 has curly quotes"],
    ["rm -rf ~", "it holds your project"],
  ])("%s", async (line, message) => {
    const result = await testShell({ "bad.sh": "echo a\r\n\r\nfi\r\n", "send.py": "print(1)" }).run(line);
    expect(result.stderr).toContain(message);
    expect(result.status).toBeGreaterThan(0);
  });

  test.each(["bash x", "bash < x", "source x", "pip install -r x", "docker build -f x .", "docker compose -f x up"])(
    "%s refuses a file that is not UTF-8",
    async (line) => {
      for (const bytes of [Buffer.from("echo é", "latin1"), Buffer.from("echo a", "utf16le")]) {
        const result = await testShell({ x: { base64: bytes.toString("base64") } }).run(line);
        expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("is not UTF-8 text") });
      }
    },
  );

  test("a script that Windows saved runs from standard input too", async () => {
    const { run } = testShell({ x: "\ufefffor n in 1 2; do\r\n  echo $n\r\ndone\r\n" });
    expect(await run("bash < x")).toEqual({ status: 0, stdout: "1\n2\n", stderr: "" });
  });

  test("a here-document that never ends gets a warning", async () => {
    const { run } = testShell({ x: "cat <<EOF\na\nEOF \necho b\n" });
    expect(await run("bash x")).toEqual({
      status: 0,
      stdout: "a\nEOF \necho b\n",
      stderr: "bash: warning: here-document delimited by end-of-file (wanted `EOF')\n",
    });
  });

  test("any text ends with a status, and never with an error of our own", async () => {
    const words = `echo cat cd ls x = $x \${x $( ) (( )) { } [ ] [[ ]] ; & | < > << ' " \\ * if then fi for in do done
      case esac .. , 1 - + constructor __proto__ toString printf % seq grep test read -n docker curl`.split(/\s+/);
    const line = fc.array(fc.constantFrom(...words, " ", " ", " ", " ", "\n"), { maxLength: 12 });
    const { run } = testShell();
    await fc.assert(
      fc.asyncProperty(line, fc.constantFrom("", " "), async (pieces, gap) => {
        const { status, stderr } = await run(pieces.join(gap));
        expect(status).toBeTypeOf("number");
        expect(stderr).not.toMatch(/Cannot read|is not a function|Cannot convert|is not iterable/);
      }),
      { seed: SEED, numRuns: 500 },
    );
  });

  test("a line is unfinished only if more lines could complete it", () => {
    const unfinished = ["echo 'a", "a |", "a &&", "a \\", "for i in 1; do", "if a; then b", "cat <<E\nx", "f() {"];
    const finished = ["a", "a \\\\", "a # \\", "a >", "fi", "a | | b", "cat <<E\nx\nE", "for i in 1; do ; done"];
    expect([...unfinished, ...finished].filter(isUnfinished)).toEqual(unfinished);
  });
});

describe("lines that never end", () => {
  test.each(["while true; do :; done", "for ((;;)); do x=1; done", "yes > /dev/null", "echo a > f; tail -f f >> f"])(
    "%s lets time pass, and stops at Ctrl+C",
    async (line) => {
      const { job, wait } = testShell().start(line);
      expect((await wait(20)).status).toBeNull();
      job.signal("SIGINT");
      expect((await wait()).status).toBe(130);
    },
  );

  test("a busy loop reaches the horizon of a check", async () => {
    expect((await testShell().start("while :; do :; done").wait(30_000)).status).toBeNull();
  });

  test("a function that pipes into itself cannot take all memory", async () => {
    const { job, wait } = testShell().start("f() { f | f; }; f");
    expect((await wait(20)).stderr).toContain("200 subshells");
    job.signal("SIGKILL");
    expect((await wait()).status).not.toBeNull();
  });

  test("an ordinary loop takes no virtual time, so the next terminal of a run starts after it", async () => {
    expect(await testShell().start("for i in {1..1000}; do :; done; echo $i").wait(0)).toMatchObject({
      stdout: "1000\n",
    });
  });

  test.each([
    ["f() { f; }; f", "nested more than 100 deep"],
    ["echo 'bash s.sh' > s.sh; bash s.sh", "nested more than 100 deep"],
    ["x=a; while :; do x=$x$x; done", "too long"],
    ["echo {1..999}{1..999}", "more than 100000 words"],
    ["while :; do sleep 99 & done", "50 background jobs"],
    ['x=$(printf %999999s); while :; do echo "$x"; done > /dev/null', "printed more than"],
  ])("%s meets a limit", async (line, message) => {
    expect((await testShell().run(line)).stderr).toContain(message);
  });

  test("tail -f shows what is added, by the shell or the editor", async () => {
    const { start, run } = testShell({ log: "old\n" });
    const tail = start("tail -f log | grep -v skip");
    await run("sleep 1; echo skip >> log; echo new >> log; sleep 1; echo again > log");
    expect(await tail.wait(10)).toEqual({
      stdout: "old\nnew\nagain\n",
      stderr: "tail: log: file truncated\n",
      status: null,
    });
  });
});

describe("programs", () => {
  /** These tests have no runtimes, so each program fails at its start. */
  async function launches(line: string, files = {}) {
    const { machine, run } = testShell(files);
    const spawn = vi.spyOn(machine, "spawn");
    await run(line);
    return spawn.mock.calls.map(([spec]) => spec);
  }

  test("get their arguments, exported variables and folder", async () => {
    const [spec] = await launches(`cd sub; A=1; export B=2; C=3 sudo python3 x.py "a b" '#'`, { "sub/x.py": "" });
    expect(spec).toMatchObject({ runtime: "python", args: ["x.py", "a b", "#"], cwd: "/home/student/lab/sub" });
    expect([spec!.env.A, spec!.env.B, spec!.env.C]).toEqual([undefined, "2", "3"]);
  });

  test.each([
    ["chmod +x a.py && ./a.py 1", "python -u ./a.py 1"],
    ["npx tsx a.ts 1", "node a.ts 1"],
    [".venv/bin/python a.py", "python a.py"],
    ["npm run send -- 'a b'", "node send.js a b"],
    ["npm start", "node main.js"],
    ["./run.sh", "python a.py"],
  ])("%s starts %s", async (line, expected) => {
    const [spec] = await launches(line, {
      "a.py": "\ufeff#!/usr/bin/env -S python3 -u\r\n",
      "run.sh": "#!/bin/bash\r\nset -euo pipefail\r\npython a.py\r\n",
      "package.json": '\ufeff{ "scripts": { "send": "node send.js", "start": "node main.js" } }',
    });
    expect([spec!.runtime, ...spec!.args].join(" ")).toBe(expected);
  });

  test("pip and npm report what is bundled, and explain the rest", async () => {
    const { run } = testShell({ "requirements.txt": "# needs\r\nPika>=1.3  # client\r\npython_dotenv\r\n" });
    const setUp = await run(
      "python -m venv .venv && source .venv/bin/activate && python -m pip install -r requirements.txt",
    );
    expect(setUp).toMatchObject({ status: 0, stderr: expect.stringContaining("No virtual environment is needed") });
    expect(setUp.stdout).toMatch(/already satisfied: pika.*\n.*already satisfied: python-dotenv/);
    expect(await run("pip install flask")).toMatchObject({ status: 1, stderr: expect.stringContaining("no network") });
    expect(await run("npm i express")).toMatchObject({ status: 1, stderr: expect.stringContaining("no network") });

    const { stdout } = await run(
      "npm init -y > /dev/null && npm install amqplib@latest > /dev/null && cat package.json",
    );
    expect(JSON.parse(stdout).dependencies).toEqual({ amqplib: `^${descriptorOf("javascript").packages["amqplib"]}` });
    const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(devDependencies).toMatchObject(descriptorOf("javascript").packages);
    const wheels = readFileSync("sandbox/runtimes/python/requirements.txt", "utf8").match(/^\S+==\S+/gm);
    expect(wheels).toEqual(Object.entries(descriptorOf("python").packages).map((entry) => entry.join("==")));
  });
});
