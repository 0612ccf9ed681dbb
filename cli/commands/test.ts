import type { Command } from "commander";
import { pointsEarned, type CheckResult } from "../../sandbox/grader/verdict";
import { tell } from "../check/tell";
import { openDesk, requestAt } from "../native/desk";
import { NativeExaminer, QUIET_SECONDS } from "../native/examiner";
import { parseSlug } from "../options";
import { UserError } from "../user-error";

function show(result: CheckResult): void {
  const { outcome, title, points, message } = result;
  const isJudged = outcome === "passed" || outcome === "failed";
  const mark = isJudged ? `${pointsEarned(result)}/${points}` : "not judged";
  tell(isJudged ? outcome === "passed" : "warning", `${title} (${mark})`, message ? [message] : []);
}

async function test(dir: string, options: { lesson?: string; course?: string }): Promise<void> {
  const desk = openDesk(dir, options);
  const request = await requestAt(desk);
  if (!request.lesson.checks) throw new UserError(`${desk.lesson} has no checks that students may run.`);
  const examiner = new NativeExaminer({ quietSeconds: QUIET_SECONDS.practice, home: desk.dir });
  examiner.toolchainOf(request.language);
  console.error(`Checking ${desk.lesson} in ${request.language.name}. Time is real here, so this takes a few minutes.`);
  const { score, maxScore, notes = [] } = await examiner.check(request, { onResult: show });
  console.log(["", ...notes, score === null ? "No mark this time" : `${score} of ${maxScore} points`].join("\n"));
  if (score !== maxScore) process.exitCode = 1;
}

export function register(program: Command): void {
  program
    .command("test")
    .description("check your own folder with your own toolchain, and exit 1 short of full marks")
    .argument("[dir]", "the folder that `warren work` made", ".")
    .option("--lesson <slug>", "the lesson (default: the one in the folder's warren.yaml)", parseSlug)
    .option("--course <dir>", "the course's folder (default: the one in the folder's warren.yaml)")
    .action(test);
}
