import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { useSandbox } from "../support/sandbox";
import { LIBRARY_SAMPLES } from "./node-library-programs";
import { FAILURES, SAMPLES, type Sample } from "./node-programs";

const sandbox = useSandbox();

const argsOf = (sample: Sample) => sample.args ?? [Object.keys(sample.files)[0]!];

function runNatively(sample: Sample) {
  const cwd = mkdtempSync(path.join(tmpdir(), "warren-node-"));
  try {
    symlinkSync(path.resolve("node_modules"), path.join(cwd, "node_modules"), "junction");
    for (const [name, text] of Object.entries(sample.files)) {
      mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
      writeFileSync(path.join(cwd, name), text);
    }
    const { stdout, stderr, status } = spawnSync(process.execPath, argsOf(sample), {
      cwd,
      env: {},
      input: sample.stdin ?? "",
      encoding: "utf8",
    });
    return { stdout, stderr, exitCode: status };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

async function runInSandbox(sample: Sample) {
  const command = ["node", ...argsOf(sample).map((word) => `'${word}'`)].join(" ");
  const report = await sandbox.run({ ...sample.files, input: sample.stdin ?? "" }, [`${command} < input`]);
  return report.terminals[0]!;
}

describe("the sandbox prints and exits as Node does", () => {
  test.each(Object.entries({ ...SAMPLES, ...LIBRARY_SAMPLES }))("%s", async (_name, sample) => {
    const native = runNatively(sample);
    const ours = await runInSandbox(sample);
    expect(native.exitCode, native.stderr).not.toBe(1);
    expect(ours.stdout, ours.stderr).toBe(native.stdout);
    expect(ours.exitCode, ours.stderr).toBe(native.exitCode);
  });
});

describe("the sandbox fails as Node does", () => {
  const essence = ({ stdout, stderr, exitCode }: { stdout: string; stderr: string; exitCode: number | null }) => ({
    stdout,
    exitCode,
    message: /^\w*Error.*/m.exec(stderr)?.[0],
    line: /main\.js:(\d+)/.exec(stderr)?.[1],
  });

  test.each(Object.entries(FAILURES))("%s", async (_name, sample) => {
    const native = essence(runNatively(sample));
    expect(native.exitCode).toBe(1);
    expect(essence(await runInSandbox(sample))).toEqual(native);
  });
});
