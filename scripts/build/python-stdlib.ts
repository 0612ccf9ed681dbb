import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { packBundle } from "../../sandbox/runtimes/bundle";
import { STDLIB_BUNDLE } from "../../sandbox/runtimes/python/packages/places";
import { bytecodeOf, standardLibrary } from "./python-library";
import { ASSETS, type BuildStep } from "./step";

/** Small or seldom used, or large and in the snapshot already. */
const LEFT_AS_SOURCE = /^(encodings|asyncio|xmlrpc|xml\/(dom|sax))\/|^(mailbox|imaplib|pickletools)\.py$/;

const file = path.join(ASSETS, STDLIB_BUNDLE);

/** Packages import far more of the library than the snapshot holds. Programs without them never download this. */
export const step: BuildStep = {
  reads: ["sandbox/runtimes/python/stdlib"],
  output: path.dirname(file),
  async run() {
    const bytecode = await bytecodeOf(standardLibrary(), (name) => !LEFT_AS_SOURCE.test(name));
    const compiled = Object.entries(bytecode).map(([name, bytes]) => [`__pycache__/stdlib/${name}`, bytes] as const);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, packBundle(Object.fromEntries(compiled)));
  },
};
