import type { AnyLanguage } from "../languages/native";
import type { Answers, ChoiceQuestion, Program } from "../lesson/compiled";
import type { SimulationHost, SimulationOptions } from "../machine/simulation";
import { Random } from "../time/random";
import { Draws } from "./draws";
import { CheckFailure, count, NotGradable, type Complaint } from "./failure";
import { Lab } from "./lab";
import { loadChecks, type LoadedCheck } from "./load-checks";
import { Scene } from "./scene";
import { verdictOf, type CheckRequest, type CheckResult, type Verdict } from "./verdict";

type Judgement = Pick<CheckResult, "outcome" | "earned" | "message" | "source">;

/** Enough to replay any lesson's scenario, and little enough to post to the page. */
const TRACE_EVENTS = 20_000;

/** Each check has chance of its own, so that adding or skipping one changes no other. */
function randomFor(seed: number, id: string): Random {
  return new Random(Array.from(id).reduce((hash, letter) => Math.imul(hash, 31) ^ letter.charCodeAt(0), seed));
}

function explain({ happened, expected, hint, source }: Complaint, scene: Scene): Judgement {
  const brokerError = scene.lastBrokerError(happened);
  const place = source ?? brokerError?.source;
  const where = [place && `${place.file}, line ${place.line}.`, hint].filter(Boolean).join(" ");
  const lines = [happened, brokerError?.happened, `Expected: ${expected}`, where && `Where to look: ${where}`];
  return { outcome: "failed", message: lines.filter(Boolean).join("\n"), source: place };
}

/** What is left of a check that ran to its end, after the parts that failed. */
function deduct({ points }: LoadedCheck, scene: Scene): Judgement {
  if (scene.lostParts.length === 0) return { outcome: "passed", message: "" };
  const reasons = scene.lostParts.map((part) => ({ ...explain(part.complaint, scene), cost: part.points }));
  const left = points - reasons.reduce((sum, { cost }) => sum + cost, 0);
  return {
    outcome: "failed",
    // Rounded, since parts may be fractions.
    earned: left > 0 ? Number(left.toFixed(6)) : undefined,
    message: reasons.map(({ message, cost }) => `${message}\nThis cost ${count(cost, "point")}.`).join("\n"),
    source: reasons[0]!.source,
  };
}

async function judge(check: LoadedCheck, lab: Lab, scene: Scene): Promise<Judgement> {
  try {
    try {
      scene.begin();
      await check.scenario(lab);
    } finally {
      // A missing `await` outranks the failure that it may have caused.
      scene.assertAwaited();
    }
    return deduct(check, scene);
  } catch (error) {
    if (error instanceof CheckFailure) return explain(error.complaint, scene);
    if (error instanceof NotGradable) return { outcome: "not-gradable", message: error.message, source: error.source };
    return { outcome: "broken", message: `The check itself is at fault, not the programs.\n${check.describe(error)}` };
  }
}

type AnyRequest = Omit<CheckRequest, "language"> & { language: AnyLanguage };
type MakeScene = (options: Omit<SimulationOptions, "host">, programs: Program[]) => Scene;

export async function runCheck(check: LoadedCheck, request: AnyRequest, makeScene: MakeScene): Promise<CheckResult> {
  const { id, title, points, hidden } = check;
  const random = randomFor(request.seed, id);
  const { broker, packages, programs } = request.lesson;
  const scene = makeScene({ seed: random.seed(), files: request.files, broker, packages }, programs);
  const judgement = await judge(check, new Lab(scene, request.language, new Draws(random, check.examples)), scene);
  scene.machine.dispose();
  const trace = request.trace && judgement.outcome === "failed" ? scene.log.slice(0, TRACE_EVENTS) : undefined;
  const ran = request.notePrograms ? { programs: scene.programsStarted() } : {};
  return { id, title, points, hidden, ...judgement, trace, ...ran };
}

function markQuestion(question: ChoiceQuestion, correct: string[], answer: Answers[string] | undefined): CheckResult {
  const chosen = new Set(Array.isArray(answer) ? answer : []);
  const right = chosen.size === correct.length && correct.every((choice) => chosen.has(choice));
  const complaint = chosen.size === 0 ? "This question has no answer yet." : "That is not the right answer.";
  const { id, prompt: title, points } = question;
  return {
    id,
    title,
    points,
    hidden: !question.correct,
    outcome: right ? "passed" : "failed",
    message: right ? "" : complaint,
  };
}

export function markQuestions(
  { lesson, answers, only }: Omit<CheckRequest, "language">,
  answerKeys: Map<string, string[]>,
): CheckResult[] {
  return lesson.questions.flatMap((question) => {
    if (question.kind !== "choice" || question.points === 0 || only?.includes(question.id) === false) return [];
    // The page has no key to an exam question, and leaves it to the instructor's grader.
    const correct = question.correct ?? answerKeys.get(question.id);
    return correct ? markQuestion(question, correct, answers[question.id]) : [];
  });
}

/** Runs a lesson's checks and marks its questions. The page and `warren grade` both come through here. */
export async function grade(
  request: CheckRequest,
  host: SimulationHost,
  onResult: (result: CheckResult) => void,
): Promise<Verdict> {
  const { checks, answerKeys } = loadChecks(request.lesson);
  const wanted = ({ id }: { id: string }): boolean => request.only?.includes(id) ?? true;
  const results: CheckResult[] = [];
  const report = (result: CheckResult): void => {
    results.push(result);
    onResult(result);
  };

  const makeScene: MakeScene = (options, programs) => new Scene({ ...options, host }, programs);
  for (const check of checks.filter(wanted)) report(await runCheck(check, request, makeScene));
  markQuestions(request, answerKeys).forEach(report);
  return verdictOf(results);
}
