import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  steps: [
    "RUN order tea; RUN order tea; RUN order jam; RUN report",
    { command: "RUN relay", readyWhen: "jam" },
    { command: "RUN warehouse", readyWhen: "Handled jam" },
    "RUN report",
  ],
};
