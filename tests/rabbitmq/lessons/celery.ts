import type { LessonScenario } from "../lesson-scenario";

const WORKER = "celery -A tasks worker --concurrency 1 -Q celery,renders --without-mingle --without-gossip";

export const scenario: LessonScenario = {
  steps: [
    [
      // Natively `python` is a shell function, and `kill` would end only the subshell around it.
      `python3 -m ${WORKER} >/dev/null 2>&1 & RUN send render intro 1 --wait`,
      "touch mail-is-down",
      "(sleep 10; rm mail-is-down) & RUN send notify ada@example.com --wait",
      "kill %1",
      "wait",
    ].join("; "),
  ],
  packages: { python: ["celery==5.7.0"] },
  blank: /[\da-f-]{36}/g,
};
