import { inspect } from "node-inspect-extracted";
import { running } from "../../running";

export interface Outcome {
  name: string;
  isSuite?: boolean;
  skip?: boolean | string;
  todo?: boolean | string;
  /** An inherited failure is only that of a test below it. */
  failure?: { error: unknown; isCancelled?: boolean; isInherited?: boolean };
  durationMs: number;
  diagnostics: string[];
  children: Outcome[];
}

const indent = (lines: string[], by: string): string[] =>
  lines.flatMap((line) => line.split("\n")).map((line) => by + line);
const flatten = (outcome: Outcome): Outcome[] => [...outcome.children.flatMap(flatten), outcome];
const milliseconds = (value: number): number => Number(value.toFixed(6));

function verdictOf({ skip, todo, failure }: Outcome): "skipped" | "todo" | "cancelled" | "fail" | "pass" {
  if (skip || todo) return skip ? "skipped" : "todo";
  return failure ? (failure.isCancelled ? "cancelled" : "fail") : "pass";
}

function specLine(outcome: Outcome): string {
  const { name, skip, todo, failure, durationMs } = outcome;
  const remark = skip || todo;
  const note = remark ? ` # ${remark === true ? (skip ? "SKIP" : "TODO") : remark}` : "";
  return `${skip ? "﹣" : failure ? "✖" : "✔"} ${name} (${milliseconds(durationMs)}ms)${note}`;
}

function spec(outcome: Outcome): string[] {
  const { name, children, diagnostics } = outcome;
  const below = children.length > 0 ? [`▶ ${name}`, ...indent(children.flatMap(spec), "  ")] : [];
  return [...below, specLine(outcome), ...diagnostics.map((text) => `ℹ ${text}`)];
}

function tap(outcome: Outcome, index: number): string[] {
  const { name, skip, todo, failure, children, diagnostics, durationMs, isSuite } = outcome;
  const remark = skip || todo;
  const directive = remark ? ` # ${skip ? "SKIP" : "TODO"}${remark === true ? "" : ` ${remark}`}` : "";
  const error = failure && (failure.error instanceof Error ? (failure.error.stack ?? "") : String(failure.error));
  const details = [`duration_ms: ${milliseconds(durationMs)}`, `type: '${isSuite ? "suite" : "test"}'`];
  return [
    `# Subtest: ${name}`,
    ...indent(children.length > 0 ? [...children.flatMap(tap), `1..${children.length}`] : [], "    "),
    `${failure ? "not ok" : "ok"} ${index + 1} - ${name}${directive}`,
    ...indent(
      ["---", ...details, ...(error === undefined ? [] : ["error: |-", ...indent([error], "  ")]), "..."],
      "  ",
    ),
    ...diagnostics.map((text) => `# ${text}`),
  ];
}

/** Node's two usual reports: `spec` for a terminal, and TAP for a pipe. */
export class Reporter {
  private readonly outcomes: Outcome[] = [];
  private readonly isTap: boolean;

  constructor(format: string) {
    if (format !== "tap" && format !== "spec")
      throw running().unsupported(`The test reporter ${format}`, "Use spec or tap.");
    this.isTap = format === "tap";
    if (this.isTap) this.print(["TAP version 13"]);
  }

  report(outcome: Outcome): void {
    this.print(this.isTap ? tap(outcome, this.outcomes.length) : spec(outcome));
    this.outcomes.push(outcome);
  }

  /** Says whether all went well. */
  summarise(durationMs: number): boolean {
    const all = this.outcomes.flatMap(flatten);
    const tests = all.filter(({ isSuite }) => !isSuite);
    const counts = (["pass", "fail", "cancelled", "skipped", "todo"] as const).map(
      (verdict) => `${verdict} ${tests.filter((each) => verdictOf(each) === verdict).length}`,
    );
    const totals = [
      `tests ${tests.length}`,
      `suites ${all.length - tests.length}`,
      ...counts,
      `duration_ms ${milliseconds(durationMs)}`,
    ];
    this.print([...(this.isTap ? [`1..${this.outcomes.length}`] : []), ...indent(totals, this.isTap ? "# " : "ℹ ")]);

    const failed = all.filter(({ failure, skip, todo }) => failure && !failure.isInherited && !skip && !todo);
    const describe = (outcome: Outcome): string[] => [
      "",
      specLine(outcome),
      ...indent([inspect(outcome.failure!.error)], "  "),
    ];
    if (!this.isTap && failed.length > 0) this.print(["", "✖ failing tests:", ...failed.flatMap(describe)]);
    return failed.length === 0;
  }

  private print(lines: string[]): void {
    running().write("stdout", `${lines.join("\n")}\n`);
  }
}
