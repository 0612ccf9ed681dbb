import { useMemo, useRef, useState } from "react";
import type { CheckResult, Verdict } from "../../../sandbox/grader/verdict";
import { PAGE_SEED } from "../../../sandbox/lesson/page-seed";
import type { PublicLesson } from "../../../sandbox/lesson/compiled";
import type { Files } from "../../../sandbox/lesson/files";
import type { Language } from "../../../sandbox/languages/languages";
import { lastCheck, markedPrint, presentMark, workOn } from "../../../sandbox/lesson/work/lesson-work";
import type { SavedCheck } from "../../../sandbox/lesson/work/saved";
import { usePackages } from "../../course/use-packages";
import { useSaved, useWork } from "../../work/hooks";
import { pageSandbox } from "../sandbox";

/** One press of Check. It is under way until it has a verdict or a failure. */
export interface Checking {
  /** What was checked. */
  files: Files;
  results: CheckResult[];
  verdict?: Verdict;
  /** Why the checks could not run at all. */
  failure?: string;
  cancel?: () => void;
  /** Of what was marked. Absent for a press on an earlier visit, or in another tab. */
  print?: string;
}

export function isUnderWay(checking: Checking | undefined): boolean {
  return checking !== undefined && !checking.verdict && checking.failure === undefined;
}

/** Once the code has changed, the lines that its results name may be any. */
function restored({ mark, results = [] }: SavedCheck, presentFiles: Files | undefined): Checking {
  const checks = presentFiles ? results : results.map((result) => ({ ...result, source: undefined }));
  return { files: presentFiles ?? {}, results: checks, verdict: { ...mark, checks } };
}

function withoutTrace(result: CheckResult): CheckResult {
  const { trace: _, ...rest } = result;
  return rest;
}

export interface Checker {
  /** The last press of Check. */
  checking: Checking | undefined;
  /** Something that it marked has changed since. */
  stale: boolean;
  check: () => void;
}

export function useChecking(lesson: PublicLesson, language: Language): Checker {
  const work = useWork();
  const packages = usePackages(lesson.packages);
  const [pressed, setPressed] = useState<Checking>();
  const busy = useRef(false);
  const saved = useSaved(() => lastCheck(work.saved, lesson.slug, language));
  const stale = useSaved(() =>
    pressed
      ? pressed.print !== markedPrint(workOn(work.saved, lesson, language), lesson)
      : !presentMark(work.saved, lesson, language),
  );
  const earlier = useMemo(
    () => saved && restored(saved, stale ? undefined : workOn(work.saved, lesson, language).files),
    [saved, stale, work, lesson, language],
  );

  async function check(): Promise<void> {
    if (busy.current) return;
    busy.current = true;
    const { slug, programs, broker, checks, questions } = lesson;
    const present = workOn(work.saved, lesson, language);
    const request = {
      lesson: { programs, broker, packages, checks, questions },
      ...present,
      seed: PAGE_SEED,
      trace: true,
    };
    const print = markedPrint(present, lesson);
    let results: CheckResult[] = [];
    const stopper = new AbortController();
    const cancel = (): void => stopper.abort(new Error("Check was cancelled."));
    const show = (end?: Partial<Checking>): void =>
      setPressed({ files: present.files, print, results, cancel, ...end });
    work.noteWork(slug, language);
    show();
    try {
      const verdict = await pageSandbox().check(
        request,
        (result) => {
          results = [...results, result];
          show();
        },
        stopper.signal,
      );
      const { score, maxScore } = verdict;
      const kept = verdict.checks.map(withoutTrace);
      if (score !== null) work.recordCheck(slug, { mark: { score, maxScore, language }, print, results: kept });
      show({ results: verdict.checks, verdict });
    } catch (error) {
      show({ failure: (error as Error).message });
    }
    busy.current = false;
  }

  return { checking: pressed ?? earlier, stale, check: () => void check() };
}
