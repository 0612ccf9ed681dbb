import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  steps: [
    "RUN setup; RUN send ada:20 bob:700 eve:1500; echo 0 > bookmark-v1.txt",
    { command: "RUN scorer v1", readyWhen: "eve" },
    { command: "RUN scorer v2", readyWhen: "eve" },
    "RUN send kim:800",
  ],
  // amqplib may run the first callbacks before the line after `consume`.
  blank: /Waiting for .*\n/g,
};
