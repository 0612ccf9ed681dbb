// `warren check --native`.

import { loadChecks } from "../../sandbox/grader/load-checks";
import type { CheckResult, Verdict } from "../../sandbox/grader/verdict";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { asNative, runsInSandbox } from "../../sandbox/languages/native";
import type { FullLesson, NativeCode } from "../../sandbox/lesson/compiled";
import { describe, notFailed, notPassed, rightAnswers } from "../check/proofs";
import { tell } from "../check/tell";
import { UserError } from "../user-error";
import { NativeExaminer, QUIET_SECONDS, type NativeRequest } from "./examiner";
import { whyNoIsolation } from "./isolation";

interface Options {
  seed: number;
  seeds?: number;
  verbose?: boolean;
  language?: string[];
  secrets: string[];
}

interface Proof {
  claim: string;
  request: NativeRequest;
  expectsFailure: boolean;
  refute(verdict: Verdict): string[];
}

/** A lesson's code in every language, as it is run on a computer of one's own. */
export function allCodeOf({ code, mistakes, nativeCode = [] }: FullLesson): NativeCode[] {
  const ofSandbox = LANGUAGES.flatMap((id) => {
    const own = mistakes.filter(({ language }) => language === id);
    return code[id] ? { language: asNative(id), solution: {}, ...code[id], mistakes: own } : [];
  });
  return [...nativeCode, ...ofSandbox];
}

function proofsOf(lesson: FullLesson, { language, starter, solution, mistakes }: NativeCode, seed: number): Proof[] {
  const solved = { lesson, language, files: { ...starter, ...solution }, answers: rightAnswers(lesson), seed };
  const fails = (claim: string, change: Partial<NativeRequest>): Proof => ({
    claim,
    request: { ...solved, ...change },
    expectsFailure: true,
    refute: (verdict) => notFailed(verdict, "It passes."),
  });
  return [
    { claim: "the solution passes", request: solved, expectsFailure: false, refute: notPassed },
    ...(loadChecks(lesson).checks.length > 0 ? [fails("the starter fails", { files: starter })] : []),
    ...mistakes.map(({ name, check, files }) =>
      fails(`${check} catches ${name}`, { files: { ...solved.files, ...files }, only: [check] }),
    ),
  ].map((proof) => ({ ...proof, claim: `${lesson.slug}, ${language.id}: ${proof.claim}` }));
}

const isUnjudged = ({ outcome }: CheckResult): boolean => outcome === "not-gradable";

/** Gives nothing if the claim cannot be judged natively, which only the sandbox's own languages may plead. */
async function prove(examiner: NativeExaminer, proof: Proof, verbose: boolean): Promise<boolean[]> {
  const verdict = await examiner.check(proof.request, proof);
  const unjudged = runsInSandbox(proof.request.language.id) ? verdict.checks.filter(isUnjudged) : [];
  const checks = verdict.checks.filter((check) => !unjudged.includes(check));
  const objections = proof.refute({ ...verdict, checks });
  if (unjudged.length > 0 && (proof.expectsFailure || objections.length === 0)) {
    tell("warning", `${proof.claim}, as far as it can be judged natively`, unjudged.map(describe));
    return [];
  }
  // A mistake that only fails to compile shows nothing about its check.
  objections.push(
    ...checks.filter(({ message }) => proof.request.only && message.includes("does not compile:")).map(describe),
  );
  const feedback = verbose ? checks.filter(({ message }) => message).map(describe) : [];
  tell(objections.length === 0, proof.claim, objections.length > 0 ? objections : feedback);
  return [objections.length === 0];
}

/** Whether each claim held. */
export async function proveNatively(lessons: FullLesson[], options: Options): Promise<boolean[]> {
  const { seed, seeds = 1, verbose = false, language: wanted, secrets } = options;
  const proofs = lessons.flatMap((lesson) =>
    allCodeOf(lesson)
      .filter(({ language: { id } }) => wanted?.includes(id) ?? !runsInSandbox(id))
      .flatMap((code) => Array.from({ length: seeds }, (_, index) => proofsOf(lesson, code, seed + index)).flat()),
  );
  if (proofs.length === 0) throw new UserError(`no lesson is set in ${wanted?.join(" or ") ?? "a native language"}.`);
  const obstacle = whyNoIsolation();
  if (obstacle) console.error(`Checks will run one at a time, since they cannot be isolated: ${obstacle}`);
  const examiner = new NativeExaminer({
    isolation: obstacle ? undefined : { secrets },
    quietSeconds: QUIET_SECONDS.practice,
  });
  for (const { request } of proofs) examiner.toolchainOf(request.language);
  return (await Promise.all(proofs.map((proof) => prove(examiner, proof, verbose)))).flat();
}
