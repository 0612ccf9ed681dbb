import type { LessonScenario } from "../lesson-scenario";

// One node, so this shows that the programs work, and not that they fail over.
export const scenario: LessonScenario = {
  steps: [{ command: "RUN warehouse", readyWhen: "Waiting" }, "RUN checkout tea jam oats"],
};
