import { expect, test } from "vitest";
import { Scratch, warren } from "../support/site";

test(
  "a project that names only Celery gets the time zones that Linux would give it, in a container too",
  { timeout: 300_000 },
  async () => {
    using project = new Scratch().write({ "requirements.txt": "celery==5.7.0\n" });
    const command = `python -c "import kombu.asynchronous.timer as timer; print(timer.EPOCH.tzinfo)"`;
    const inContainer = `docker run python:3.14 sh -c 'pip install -q celery; ${command}'`;
    const { stdout } = await warren(["run", "--dir", project.dir, "--json", `${command}; ${inContainer}`]);
    expect(JSON.parse(stdout).terminals[0]).toMatchObject({ stdout: "UTC\nUTC\n", exitCode: 0 });
  },
);
