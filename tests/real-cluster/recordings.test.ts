// Plays each case on three real nodes. It needs root, iproute2 and socat, and a minute or two for each case.

import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { CASES, FIXTURES } from "../cluster/cases";

const env = { ...process.env, NODE_PATH: path.resolve(import.meta.dirname, "../../node_modules") };

test.each(CASES)("real nodes still do as recorded: %s", { timeout: 1_000_000 }, async (name) => {
  const file = path.join(FIXTURES, "cases", name);
  const { stdout } = await promisify(execFile)(path.join(FIXTURES, "record"), [`${file}.js`], { env });
  await expect(stdout).toMatchFileSnapshot(`${file}.txt`);
});
