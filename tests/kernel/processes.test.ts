import { describe, expect, test } from "vitest";
import { encodeText } from "../../sandbox/bytes/text";
import { LIMITS } from "../../sandbox/kernel/limits";
import { scriptedMachine, type Programs } from "./scripted-machine";

const sleeper: Programs[string] = (script) => script.sleep(30_000);

describe("a process", () => {
  test("takes turns with another in the order of the clock, and gives its exit code", async () => {
    const ticker =
      (name: string, stepMs: number): Programs[string] =>
      async (script) => {
        for (const round of [1, 2]) await script.sleep(stepMs).then(() => script.print(name, round));
        return 3;
      };
    const { run } = scriptedMachine({ slow: ticker("slow", 1500), fast: ticker("fast", 1000) });
    expect(await run("node slow & node fast; wait $!")).toEqual({
      stdout: "fast 1\nslow 1\nfast 2\nslow 2\n",
      stderr: "",
      status: 3,
    });
  });

  test("has the id that the shell reports, and hears a signal that is sent to it", async () => {
    const { run } = scriptedMachine({
      async main(script) {
        script.print(script.link.pid, (await script.next("signal")).signal);
      },
    });
    const { stdout } = await run("node main & sleep 1; echo $!; kill -USR1 $!; wait");
    expect(stdout).toMatch(/^(\d+)\n\1 SIGUSR1\n$/);
  });

  test("that a script started ends with the script", async () => {
    const { run, machine } = scriptedMachine({ sleeper });
    expect((await run("bash -c 'node sleeper; echo on' & sleep 1; kill -9 $!; wait")).stdout).toBe("");
    expect(machine.processes.size).toBe(0);
  });

  test("gets no turn while it is paused, and then all that it has missed", async () => {
    const { machine, start, pass } = scriptedMachine({
      async main(script) {
        await script.next("signal");
        script.print(Math.round((script.link.peek() - script.link.launch.now) / 1000));
      },
    });
    const { finish } = start("node main");
    await pass(1000);
    const [process] = machine.processes.values();
    process!.setPaused(true);
    process!.signal("SIGTERM");
    await pass(9000);
    process!.setPaused(false);
    expect((await finish()).stdout).toBe("10\n");
  });

  test("that is one too many is refused, and the others go on", async () => {
    const { start, run, machine, pass } = scriptedMachine({ sleeper });
    for (let count = 0; count < LIMITS.processes; count++) start("node sleeper");
    await pass(100);
    expect(await run("node sleeper")).toMatchObject({
      status: 137,
      stderr: expect.stringContaining("programs are running already"),
    });
    expect(machine.processes.size).toBe(LIMITS.processes);
  });

  test("neither sees nor signals those of another host", async () => {
    const { machine, start, run, pass } = scriptedMachine({
      sleeper,
      main(script) {
        script.print(script.link.pids.has(101));
        script.link.emit({ type: "kill", pid: 101, signal: "SIGKILL" });
      },
    });
    start("node sleeper");
    await pass(100);
    expect((await run("node main", { ...machine.host, files: machine.newFileSystem() })).stdout).toBe("false\n");
    expect(machine.processes.has(101)).toBe(true);
    expect((await run("node main")).stdout).toBe("true\n");
    expect(machine.processes.has(101)).toBe(false);
  });
});

describe("a child", () => {
  test("may be any command line, and its output arrives before its end", async () => {
    const { run } = scriptedMachine({
      async main(script) {
        const streams = { stdin: { pipe: 1 }, stdout: { pipe: 2 }, stderr: "stdout" } as const;
        script.spawn(["sh", "-c", 'sort; echo "$WORD:$HOME:$PWD" >&2; exit 4'], {
          ...streams,
          env: { WORD: "it's" },
          cwd: "/home",
        });
        script.link.send(1, encodeText("b\na\n"), undefined);
        script.link.emit({ type: "close", socket: 1 });
        const { code } = await script.next("child-exit");
        script.print(script.received(2) + code);
      },
    });
    expect((await run("node main")).stdout).toBe("a\nb\nit's::/home\n4\n");
  });

  test("has the id that its parent chose, and tells death by a signal from the same exit code", async () => {
    const { run } = scriptedMachine({
      sleeper,
      child: (script) => (script.print(script.link.pid, script.link.launch.parentPid), 143),
      async main(script) {
        script.print(script.spawn(["node", "child"]), script.link.pid);
        script.print((await script.next("child-exit")).signal);
        script.link.emit({ type: "kill", pid: script.spawn(["node", "sleeper"]), signal: "SIGTERM" });
        script.print((await script.next("child-exit")).signal);
      },
    });
    expect((await run("node main")).stdout).toMatch(/^(\d+ 101\n)\1\nSIGTERM\n$/);
  });

  test.each([
    [["no-such-command"], "/tmp", "ENOENT"],
    [["ls"], "/nowhere", "ENOENT"],
    [["/tmp"], "/tmp", "EACCES"],
  ])("%s in %s cannot start", async (command, cwd, code) => {
    const { run } = scriptedMachine({
      async main(script) {
        script.spawn(command, { cwd });
        script.print((await script.next("spawn-error")).code);
      },
    });
    expect((await run("node main")).stdout).toBe(`${code}\n`);
  });

  test("outlives a parent that is killed by its id, but not one that its terminal ends", async () => {
    const { machine, start, run, pass } = scriptedMachine({
      sleeper,
      async main(script) {
        script.spawn(["node", "sleeper"]);
        await script.sleep(30_000);
      },
    });
    const { job } = start("node main");
    await pass(100);
    job.signal("SIGKILL");
    expect(machine.processes.size).toBe(0);
    await run("node main & sleep 1; kill -9 $!");
    expect([...machine.processes.values()].map(({ label }) => label)).toEqual(["sleeper"]);
    machine.dispose();
    expect(machine.processes.size).toBe(0);
  });
});
