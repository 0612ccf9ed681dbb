import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeText, encodeText } from "../../sandbox/bytes/text";
import { FileError, FileSystem } from "../../sandbox/kernel/file-system";
import type { FileTree } from "../../sandbox/kernel/files/file-tree";
import { ProcessFiles } from "../../sandbox/kernel/files/process-files";
import { claimOn, type FileOperation } from "../../sandbox/kernel/files/protocol";
import { OPEN_FLAGS } from "../../sandbox/runtimes/files/open-file";
import { ProgramFiles } from "../../sandbox/runtimes/files/program-files";
import { SEED } from "../support/seeds";
import { scriptedMachine, type Programs, type Script } from "./scripted-machine";

const { O_RDWR, O_CREAT, O_EXCL, O_APPEND, O_TRUNC } = OPEN_FLAGS;

function failureOf(call: () => unknown) {
  try {
    call();
    return undefined;
  } catch (error) {
    if (error instanceof FileError) return error.code;
    throw error;
  }
}

function contentsOf(files: FileTree, folder = ""): unknown[] {
  return files.list(folder || "/").map((name) => {
    const { id, modifiedAt, data } = files.find(`${folder}/${name}`)!;
    return [name, id, modifiedAt, Buffer.from(data).toString("hex"), contentsOf(files, `${folder}/${name}`)];
  });
}

test("copies that are changed at once, and report late, all come to equal the machine's files", () => {
  const path = fc.array(fc.constantFrom("/a", "/b"), { minLength: 1, maxLength: 2 }).map((names) => names.join(""));
  const action = fc.constantFrom(
    "write",
    "write",
    "append",
    "truncate",
    "mkdir",
    "rename",
    "link",
    "unlink",
    "rmdir",
    "turn",
    "turn",
    "edit",
    "remove",
  );
  const step = fc.record({
    who: fc.nat(1),
    action,
    path,
    other: path,
    at: fc.nat(9000),
    data: fc.uint8Array({ maxLength: 8 }),
  });
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    let now = 0;
    const original = new FileSystem();
    const processes = [1, 2].map((pid) => {
      const machineSide = new ProcessFiles(original, pid, () => {});
      const unsent: FileOperation[] = [];
      const link = { pid, peek: () => now++, require() {}, emit: (effect: any) => void unsent.push(effect.change) };
      const copy = new ProgramFiles(structuredClone(machineSide.image()), link);
      const endTurn = () => {
        for (const change of unsent.splice(0)) machineSide.apply(change);
        copy.update(structuredClone(machineSide.takeUpdates()));
      };
      return { copy, endTurn };
    });
    for (const { who, action, path, other, at, data } of steps) {
      const { copy, endTurn } = processes[who]!;
      const write = (flags: number) => {
        const file = copy.open(path, O_RDWR | O_CREAT | flags);
        file.write(data, at);
        file.close();
      };
      const actions = {
        write: () => write(0),
        append: () => write(O_APPEND),
        truncate: () => copy.truncate(path, at),
        mkdir: () => copy.mkdir(path),
        rename: () => copy.rename(path, other),
        link: () => copy.hardLink(path, other),
        unlink: () => copy.unlink(path),
        rmdir: () => copy.rmdir(path),
        turn: endTurn,
        edit: () => original.apply({ op: "write", path, data }),
        remove: () => original.apply({ op: "remove", path }),
      };
      failureOf(actions[action]);
    }
    for (const { endTurn } of [...processes, ...processes]) endTurn();
    for (const { copy } of processes) expect(contentsOf(copy)).toEqual(contentsOf(original));
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});

describe("mounts", () => {
  function container(programs: Programs) {
    const rig = scriptedMachine(programs);
    const files = rig.machine.newFileSystem();
    rig.machine.files.apply({ op: "write", path: "/tmp/shared/note", data: encodeText("one\n") });
    files.mount("/tmp", rig.machine.files, "/tmp/shared");
    files.mount("/etc/note", rig.machine.files, "/tmp/shared/note", { readOnly: true });
    return { ...rig, host: { ...rig.machine.host, files } };
  }

  test("share bytes and locks between hosts, and a lock ends with its process", async () => {
    const { start, run, host } = container({
      async holder(script) {
        const file = script.files.open("/tmp/shared/note", O_RDWR | O_APPEND);
        file.lock({ mode: "exclusive" });
        await script.sleep(5000);
        file.write(encodeText("two"));
      },
      async waiter(script) {
        const file = script.files.open("/etc/note", 0);
        script.print(failureOf(() => file.lock({ mode: "shared" })));
        for (; failureOf(() => file.lock({ mode: "shared" })); await script.wait()) file.watch();
        script.print(decodeText(file.read(Infinity)));
      },
    });
    start("node holder");
    expect((await run("sleep 1; node waiter", host)).stdout).toBe("EAGAIN\none\ntwo\n");
  });

  test("refuse a write where they are read-only, and a rename out of them", async () => {
    const { run, host } = container({
      main: (script) => script.print(failureOf(() => script.files.open("/etc/note", O_RDWR))),
    });
    expect((await run("node main", host)).stdout).toBe("EROFS\n");
    expect((await run("echo no > /etc/note", host)).stderr).toContain("Read-only file system");
    expect(failureOf(() => host.files.rename("/tmp/note", "/note"))).toBe("EXDEV");
    expect(failureOf(() => host.files.rename("/tmp", "/temp"))).toBe("EBUSY");
    expect((await run("mv /tmp/note /note; cat /note; ls /tmp", host)).stdout).toBe("one\n");
  });
});

test("the shell's redirection and mv act on the file itself, as a program's calls do", async () => {
  const { run } = scriptedMachine({
    async main(script) {
      script.print("before");
      await script.sleep(2000);
      script.print("after");
    },
  });
  const line = "node main > log & sleep 1; mv log old; wait; chmod u+x,go-r old; cat old; ls -l";
  expect((await run(line)).stdout).toMatch(/^before\nafter\n-rwx------ 1 .* old\n$/);
});

describe("in a live terminal", () => {
  const ROUNDS = 40;
  function increment({ files }: Script) {
    const count = Number(decodeText(files.read("/tmp/count")!));
    const file = files.open("/tmp/count", O_RDWR | O_TRUNC);
    file.write(encodeText(String(count + 1)));
    file.close();
    return () => files.unlink("/tmp/lock");
  }
  const takeLock = ({ files }: Script) => !failureOf(() => files.open("/tmp/lock", O_CREAT | O_EXCL).close());

  test("programs that can wait and programs that cannot never hold one name together", async () => {
    const programs: Programs = {
      async patient(script) {
        for (let done = 0; done < ROUNDS; await script.wait(0)) {
          if (!(await script.claiming(() => takeLock(script)))) continue;
          await script.claiming(increment(script));
          done++;
        }
      },
      async hasty(script) {
        for (let done = 0; done < ROUNDS; await script.wait(0)) {
          await script.link.claimAhead();
          if (!takeLock(script)) continue;
          increment(script)();
          done++;
        }
      },
    };
    const { run } = scriptedMachine(programs, "live");
    const line = "echo 0 > count; for name in patient hasty patient hasty; do node $name & done; wait; cat count";
    expect(await run(line)).toEqual({ stdout: String(4 * ROUNDS), stderr: "", status: 0 });
  });

  test("a program does not wait for one that it shares nothing with", async () => {
    let release!: () => void;
    const computing = new Promise<void>((resolve) => (release = resolve));
    const { run } = scriptedMachine(
      {
        busy: (script) => script.claiming(() => script.files.mkdir("/tmp/a")).then(() => computing),
        other: (script) => script.claiming(() => script.files.mkdir("/tmp/b")).then(release),
      },
      "live",
    );
    expect((await run("node busy & sleep 0.05; node other; wait; ls")).stdout).toBe("a\nb\n");
  });

  test("programs that cannot wait take no turns with those of a container that has none of their files", async () => {
    const arrived = new Set<Script>();
    // Neither ends its turn until both have begun theirs.
    async function hasty(script: Script) {
      await script.link.claimAhead();
      arrived.add(script);
      await expect.poll(() => arrived.size, { timeout: 30_000 }).toBe(2);
      script.print("met");
    }
    const { run } = scriptedMachine({ hasty }, "live");
    const { stdout } = await run("docker run node:22 node hasty & docker run node:22 node hasty; wait");
    expect(stdout).toBe("met\nmet\n");
  });

  test("one that could not wait, and was too late, is ended and not blamed", async () => {
    const { run, events } = scriptedMachine(
      {
        async first(script) {
          await script.claiming(() => takeLock(script));
        },
        async late(script) {
          await expect.poll(() => events.some(({ type }) => type === "process.ended")).toBe(true);
          script.print(takeLock(script));
        },
      },
      "live",
    );
    expect(await run("node late & node first; wait")).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("cannot put in order"),
    });
    expect(events).toContainEqual(expect.objectContaining({ type: "process.unsupported" }));
  });
});

test("a process has missed a lock that another took, and not one that another gave up", () => {
  const files = new FileSystem();
  files.apply({ op: "write", path: "/db", data: encodeText("x") });
  const inode = files.find("/db")!;
  const copy = new ProcessFiles(files, 1, () => {});
  copy.image();
  const misses = (...ranges: [start: number, end: number][]) => {
    copy.takeUpdates();
    const locks = ranges.map(([start, end]) => ({ pid: 2, openFile: 0, exclusive: true, start, end }));
    inode.setLocks(2, locks, "another");
    return copy.hasMissed([claimOn(inode.id)]);
  };
  expect([misses([0, 9]), misses([0, 3], [5, 9]), misses([0, 5]), misses()]).toEqual([true, false, true, false]);
});
