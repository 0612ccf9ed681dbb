import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  // As in the solution's policies.sh.
  rabbitmqctl: [
    ["set_policy", "park", "^photos$", '{"dead-letter-exchange": "parking"}', "--apply-to", "queues"],
    ["set_policy", "debug", "^debug\\.", '{"max-length": 100}', "--apply-to", "queues"],
  ],
  steps: [
    { command: "RUN worker", readyWhen: "Waiting" },
    "RUN drill 1 2; RUN drill 2 6; RUN drill 3 1; RUN drill 4 4",
  ],
};
