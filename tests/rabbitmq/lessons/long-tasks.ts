import type { LessonScenario } from "../lesson-scenario";

export const scenario: LessonScenario = {
  steps: [
    "RUN send a:1 broken:1 b:9 c:12 d:1",
    // The signal comes while b and c are in hand, so d stays in the queue.
    "env RUN worker 2 > worker.log & until grep -q 'Converting c' worker.log; do sleep 1; done; kill $!; wait $!; echo $?; grep Done worker.log",
  ],
};
