import { useEffect, useRef, useState } from "react";
import type { CheckResult } from "../../sandbox/grader/verdict";
import { DESK_PATHS, type CheckUpdate } from "../../sandbox/host/shared/desk-protocol";
import { savedAnswers } from "../../sandbox/lesson/work/saved";
import { useWork } from "../work/hooks";
import type { Checking } from "../workbench/checks/use-checking";

export async function askDesk(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error("warren work does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function* updatesIn(response: Response): AsyncGenerator<CheckUpdate> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as CheckUpdate;
  }
}

/** Check, carried out by `warren work` on the student's folder. */
export function useDeskChecking(slug: string): [Checking | undefined, () => void] {
  const work = useWork();
  const [checking, setChecking] = useState<Checking>();
  const underWay = useRef<AbortController>(undefined);
  useEffect(() => () => underWay.current?.abort(), []);

  async function check(): Promise<void> {
    if (underWay.current) return;
    const stopper = (underWay.current = new AbortController());
    const press = { files: {}, print: "", cancel: () => stopper.abort() };
    let results: CheckResult[] = [];
    setChecking({ ...press, results });
    try {
      const response = await askDesk(DESK_PATHS.check, { answers: savedAnswers(work.saved, slug) }, stopper.signal);
      for await (const update of updatesIn(response)) {
        if ("result" in update) results = [...results, update.result];
        if ("verdict" in update) results = update.verdict.checks;
        setChecking({ ...press, results, ...update });
      }
    } catch (error) {
      setChecking({
        ...press,
        results,
        failure: stopper.signal.aborted ? "Check was cancelled." : (error as Error).message,
      });
    }
    underWay.current = undefined;
  }

  return [checking, () => void check()];
}
