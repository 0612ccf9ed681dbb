import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  plugins: ["rabbitmq_consistent_hash_exchange"],
  steps: [
    "RUN setup",
    { command: "RUN worker parcels.a", readyWhen: "Waiting" },
    { command: "RUN worker parcels.a", readyWhen: "Waiting" },
    { command: "RUN worker parcels.b", readyWhen: "Waiting" },
    "RUN send $(for n in 1 2 3 4 5 6 7 8; do echo p$n:packed. p$n:'shipped!' p$n:delivered; done)",
  ],
};
