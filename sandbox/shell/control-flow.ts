import type {
  ArithmeticFor,
  Case,
  CompoundList,
  For,
  Function as FunctionNode,
  If,
  TestExpression,
  While,
} from "unbash";
import { compileExpression, type Expression } from "../text/regular-expression";
import { SIGNAL_EXIT_CODES } from "../kernel/streams";
import { testBinary, testUnary } from "./conditions";
import { Jump, ShellError, untilReturn } from "./errors";
import type { Interpreter } from "./interpreter";
import { matcherOf, withCharacterClasses } from "./patterns";
import type { Variable } from "./scope";
import { ShellArray } from "./shell-array";

// On the virtual clock a program starts in no time, so a loop that restarts one for ever would take very long to reach
// a check's horizon. Past a count that only such a loop reaches, each round takes time.
const FREE_PROGRAMS = 200;
const VIRTUAL_ROUND_MS = 1000;

async function holds(shell: Interpreter, clause: CompoundList): Promise<boolean> {
  return (await shell.with({ tested: true }).list(clause)) === 0;
}

export async function runIf(shell: Interpreter, node: If): Promise<number> {
  for (const branch of [node, ...node.elif]) if (await holds(shell, branch.clause)) return shell.list(branch.then);
  return node.else ? shell.list(node.else) : 0;
}

export async function runCase(shell: Interpreter, node: Case): Promise<number> {
  const subject = await shell.expander.text(node.word);
  let status = 0;
  let matched = false;
  for (const item of node.items) {
    for (const word of item.pattern) matched ||= matcherOf(await shell.expander.pattern(word)).test(subject);
    if (!matched) continue;
    status = await shell.list(item.body);
    if ((item.terminator ?? ";;") === ";;") break;
    matched = item.terminator === ";&";
  }
  return status;
}

async function repeat(shell: Interpreter, body: CompoundList, another: () => Promise<boolean>): Promise<number> {
  const { task, kernel, loops } = shell.context;
  const inside = shell.with({ loops: loops + 1 });
  const { signalCount } = task;
  let status = 0;
  for (let programs = task.spent.programs; ;) {
    // Unlike in bash, Ctrl+C ends a loop even if the program in it handled the signal. Else nothing could end it.
    if (task.signalCount > signalCount) throw new Jump("signal", SIGNAL_EXIT_CODES.SIGINT);
    if (kernel.pace.virtualTime && task.spent.programs > Math.max(programs, FREE_PROGRAMS))
      await task.sleep(VIRTUAL_ROUND_MS);
    programs = task.spent.programs;
    try {
      if (!(await another())) return status;
      status = await inside.list(body);
    } catch (error) {
      if (!(error instanceof Jump) || (error.kind !== "break" && error.kind !== "continue")) throw error;
      if (error.value > 1) throw new Jump(error.kind, error.value - 1);
      status = 0;
      if (error.kind === "break") return status;
    }
  }
}

export function runWhile(shell: Interpreter, node: While): Promise<number> {
  const inside = shell.with({ loops: shell.context.loops + 1 });
  return repeat(shell, node.body, async () => (await holds(inside, node.clause)) === (node.kind === "while"));
}

export async function runFor(shell: Interpreter, node: For): Promise<number> {
  const { scope } = shell.context;
  const values = (node.wordlist ? await shell.expander.arguments(node.wordlist) : scope.args).values();
  return repeat(shell, node.body, () => {
    const { value } = values.next();
    if (value !== undefined) scope.set(node.name.value, value);
    return Promise.resolve(value !== undefined);
  });
}

export function runArithmeticFor(shell: Interpreter, node: ArithmeticFor): Promise<number> {
  const { arithmetic } = shell.expander;
  let step = node.initialize;
  return repeat(shell, node.body, async () => {
    await arithmetic.evaluate(step);
    step = node.update;
    return !node.test || (await arithmetic.evaluate(node.test)) !== 0n;
  });
}

export async function callFunction(shell: Interpreter, { body }: FunctionNode, args: string[]): Promise<number> {
  const { scope } = shell.context;
  const outer = { args: scope.args, hidden: scope.hidden };
  const hidden = new Map<string, Variable>();
  const { actions } = scope.traps;
  const onError = scope.options.errtrace ? undefined : actions.get("ERR");
  if (onError) actions.delete("ERR");
  Object.assign(scope, { args, hidden });
  try {
    return await untilReturn(body.type === "CompoundList" ? shell.list(body) : shell.run(body));
  } finally {
    for (const [name, variable] of hidden) scope.replace(name, variable);
    if (onError && !actions.has("ERR")) actions.set("ERR", onError);
    Object.assign(scope, outer);
  }
}

/** `[[ ... ]]` */
export async function evaluateTest(shell: Interpreter, node: TestExpression): Promise<boolean> {
  const { expander, context } = shell;
  switch (node.type) {
    case "TestGroup":
      return evaluateTest(shell, node.expression);
    case "TestNot":
      return (await evaluateTest(shell, node.operand)) === (node.negations.length % 2 === 0);
    case "TestLogical": {
      const decisive = node.operator === "||";
      for (const operand of node.operands) if ((await evaluateTest(shell, operand)) === decisive) return decisive;
      return !decisive;
    }
    case "TestUnary":
      if (node.operator === "-v") return (await expander.load(await expander.text(node.operand))) !== undefined;
      return testUnary(node.operator, await expander.text(node.operand), context.host.files, context.scope.cwd);
    case "TestBinary": {
      const { operator, left, right } = node;
      if (operator.startsWith("-")) {
        return testBinary(String(await expander.integer(left)), operator, String(await expander.integer(right)));
      }
      const subject = await expander.text(left);
      if (operator === "=~") {
        const [match = []] = regularExpression(await expander.regExpSource(right)).matchAll(subject);
        context.scope.set("BASH_REMATCH", ShellArray.of(Array.from(match, (group: string | undefined) => group ?? "")));
        return match.length > 0;
      }
      if (!operator.endsWith("=")) return testBinary(subject, operator, await expander.text(right));
      return matcherOf(await expander.pattern(right)).test(subject) === (operator !== "!=");
    }
  }
}

function regularExpression(source: string): Expression {
  const expression = compileExpression(withCharacterClasses(source));
  if (!expression) throw new ShellError(`invalid regular expression: ${source}`, 2);
  return expression;
}
