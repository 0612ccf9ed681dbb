import { expect, test } from "vitest";
import { Scratch, warren } from "../support/site";

test(
  "a project that names only Celery gets the time zones that Linux would give it",
  { timeout: 300_000 },
  async () => {
    using project = new Scratch().write({ "requirements.txt": "celery==5.7.0\n" });
    const command = `python -c "import kombu.asynchronous.timer as timer; print(timer.EPOCH.tzinfo)"`;
    const { stdout } = await warren(["run", "--dir", project.dir, "--json", command]);
    expect(JSON.parse(stdout).terminals[0]).toMatchObject({ stdout: "UTC\n", stderr: "" });
  },
);
