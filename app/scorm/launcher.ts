// The script of a SCORM package's launch page. SCORM 1.2 allows one session to a launch, so this page stays and holds
// it while the course's pages come and go in a frame.

import type { Standing } from "./standing";
import { introduceStudent } from "./student";

interface ScormApi {
  LMSInitialize(empty: ""): string;
  LMSGetValue(element: string): string;
  LMSSetValue(element: string, value: string): string;
  LMSCommit(empty: ""): string;
  LMSFinish(empty: ""): string;
}

function findApi(start: Window | null): ScormApi | undefined {
  for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
    try {
      if ("API" in frame && frame.API) return frame.API as ScormApi;
    } catch {
      // A frame of another origin cannot be read, but one above it may be.
    }
  }
  return undefined;
}

function report(api: ScormApi, { score, completed }: Standing): void {
  // Work is saved in the browser, so a visit from another computer must not lower what was earned.
  if (score > Number(api.LMSGetValue("cmi.core.score.raw"))) {
    api.LMSSetValue("cmi.core.score.min", "0");
    api.LMSSetValue("cmi.core.score.max", "100");
    api.LMSSetValue("cmi.core.score.raw", String(score));
  }
  if (!["completed", "passed"].includes(api.LMSGetValue("cmi.core.lesson_status"))) {
    api.LMSSetValue("cmi.core.lesson_status", completed ? "completed" : "incomplete");
  }
  api.LMSSetValue("cmi.core.exit", completed ? "" : "suspend");
  api.LMSCommit("");
}

function holdSession(api: ScormApi): void {
  introduceStudent({
    id: api.LMSGetValue("cmi.core.student_id"),
    isNew: api.LMSGetValue("cmi.core.lesson_status") === "not attempted",
  });
  // A session that ends with no status counts as completed, and a student may leave before the course has loaded.
  report(api, { type: "warren-standing", score: 0, completed: false });
  addEventListener("message", ({ source, data }: MessageEvent<Standing | null>) => {
    if (source === frames[0] && data?.type === "warren-standing") report(api, data);
  });
  addEventListener("pagehide", () => {
    const seconds = Math.round(performance.now() / 1000);
    const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
    api.LMSSetValue("cmi.core.session_time", parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":"));
    api.LMSFinish("");
  });
}

const api = findApi(window) ?? findApi(top?.opener as Window | null);
if (api && String(api.LMSInitialize("")) === "true") holdSession(api);
else alert("This page found no learning system around it, so your progress will not be reported.");
