import type { LessonScenario } from "../lesson-scenario";

// One node and no proxy, so this shows only that the programs work, and bill a duplicate once.
export const scenario: LessonScenario = {
  steps: [
    "RABBITMQ_PORT=5672 RUN submit shot-12 shot-12 shot-1",
    { command: "RABBITMQ_PORT=5672 RUN worker", readyWhen: "Waiting" },
    "until grep -qx shot-1 bill.txt 2>/dev/null; do sleep 1; done; cat bill.txt",
  ],
};
