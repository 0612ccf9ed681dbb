import { useRef, useState } from "react";
import type { CheckResult, Verdict } from "../../../sandbox/grader/verdict";
import { PAGE_SEED } from "../../../sandbox/host/client";
import type { PublicLesson } from "../../../sandbox/lesson/compiled";
import type { Files } from "../../../sandbox/lesson/files";
import type { Language } from "../../../sandbox/languages/languages";
import { usePackages } from "../../course/use-packages";
import { useWork } from "../../work/hooks";
import { pageSandbox } from "../sandbox";

/** One press of Check. It is under way until it has a verdict or a failure. */
export interface Checking {
  /** What was checked. */
  files: Files;
  results: CheckResult[];
  verdict?: Verdict;
  /** Why the checks could not run at all. */
  failure?: string;
}

export function isUnderWay(checking: Checking | undefined): boolean {
  return checking !== undefined && !checking.verdict && checking.failure === undefined;
}

export function useChecking(lesson: PublicLesson, language: Language): [Checking | undefined, (files: Files) => void] {
  const work = useWork();
  const packages = usePackages(lesson.packages);
  const [checking, setChecking] = useState<Checking>();
  const busy = useRef(false);

  async function check(files: Files): Promise<void> {
    if (busy.current) return;
    busy.current = true;
    const { slug, programs, broker, checks, questions } = lesson;
    const request = {
      lesson: { programs, broker, packages, checks, questions },
      language,
      files,
      answers: work.answers(slug),
    };
    const print = work.printOfWork(slug, language);
    let results: CheckResult[] = [];
    setChecking({ files, results });
    try {
      const verdict = await pageSandbox().check({ ...request, seed: PAGE_SEED, trace: true }, (result) => {
        results = [...results, result];
        setChecking({ files, results });
      });
      const { score, maxScore } = verdict;
      if (score !== null) work.recordCheck(slug, { score, maxScore, language }, print);
      setChecking({ files, results: verdict.checks, verdict });
    } catch (error) {
      setChecking({ files, results, failure: (error as Error).message });
    }
    busy.current = false;
  }

  return [checking, (files) => void check(files)];
}
