import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { missingLibraryIn } from "../../cli/native/build";
import { findToolchain } from "../../cli/native/toolchains/find";
import { asNative } from "../../sandbox/languages/native";

test("a module that only a later Node has is the toolchain's lack, and not the program's fault", () => {
  const { stderr } = spawnSync(process.execPath, ["-e", 'import("node:later")'], { encoding: "utf8" });
  expect(missingLibraryIn(stderr, findToolchain(asNative("javascript")))).toBe("node:later");
});
