import type { LessonScenario } from "../lesson-scenario";

function order(id: string, item: string, lastState: string): string {
  return `RUN order ${id} ${item} 1999; until grep -q ${lastState} orders/${id}.json 2>/dev/null; do sleep 1; done`;
}

export const scenario: LessonScenario = {
  steps: [
    { command: "RUN services >/dev/null & echo Started; wait", readyWhen: "Started" },
    { command: "RUN saga", readyWhen: "Listening" },
    [
      order("A1", "tea", "completed"),
      order("A2", "yacht", "cancelled"),
      order("A3", "unicorn", "cancelled"),
      order("A4", "piano", "cancelled"),
      order("A5", "snail", "cancelled"),
    ].join("; "),
  ],
};
