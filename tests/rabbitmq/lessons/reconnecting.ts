import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  steps: [{ command: "RUN display", readyWhen: "Waiting" }, "RUN sensor r1 r2 r3"],
};
