import { expect, test } from "vitest";
import { Experience } from "../../cli/check/mutants/experience";
import type { Answer } from "../../cli/check/mutants/make";

const named = (name: string): Answer => ({ name, language: "python", changed: {} });

test("a check that killed a like mutant is the likelier, even in another language and against the odds", () => {
  const experience = new Experience();
  for (const name of ["worker.py: drop save(id)", "worker.py: negate seen", "worker.py: drop print(id)"]) {
    experience.note("counts", named(name), true);
  }
  const limited = named("worker.py: limit queue jobs with x-max-length");
  experience.note("counts", limited, false);
  experience.note("keeps", limited, true);

  const next = named("worker.js: limit queue jobs with x-expires");
  expect(experience.chanceOfKill("keeps", next)).toBeGreaterThan(0.8);
  expect(experience.chanceOfKill("counts", next)).toBeLessThan(0.2);
  expect(experience.chanceOfKill("counts", named("worker.js: drop save(id)"))).toBeGreaterThan(0.8);
});
