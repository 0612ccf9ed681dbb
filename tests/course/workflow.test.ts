import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** GitHub has retired Node 20, which each action's earlier versions run on. */
const FIRST_ON_NODE_24: Record<string, number> = {
  checkout: 5,
  "setup-node": 5,
  "configure-pages": 6,
  "upload-pages-artifact": 5,
  "deploy-pages": 5,
};

test("a new course's workflow uses only actions that GitHub still runs", () => {
  const workflow = readFileSync("templates/course/.github/workflows/publish.yml", "utf8");
  const uses = [...workflow.matchAll(/uses: actions\/([\w-]+)@v(\d+)/g)];
  expect(uses).not.toHaveLength(0);
  for (const [, action, version] of uses)
    expect(Number(version), action).toBeGreaterThanOrEqual(FIRST_ON_NODE_24[action!]!);
});
