import { perProgram } from "../../running";
import { MockTracker } from "./mock";
import { HOOK_NAMES, readDeclaration, testRun, type Body, type TestOptions } from "./runner";

type Declare = (...args: unknown[]) => Promise<void>;

function declarer(kind: "test" | "suite"): Declare {
  const declaring =
    (preset: TestOptions): Declare =>
    (...args) => {
      const [name, options, body] = readDeclaration(args);
      const run = testRun();
      // Inside a test's body, a declaration makes a subtest.
      const parent = run.declaring === run.root && run.active?.kind === "test" ? run.active : run.declaring;
      const finished = parent.declare(kind, name, { ...options, ...preset }, body);
      // A suite's tests start only once its body has ended, so that must not wait for them.
      return parent.kind === "suite" ? Promise.resolve() : finished;
    };
  return Object.assign(declaring({}), {
    skip: declaring({ skip: true }),
    todo: declaring({ todo: true }),
    only: declaring({}),
  });
}

const hooks = HOOK_NAMES.map((name) => [name, (hook: Body) => void testRun().declaring.hooks[name].push(hook)]);
const [test, suite] = [declarer("test"), declarer("suite")];

export const nodeTest = Object.assign(test, Object.fromEntries(hooks) as object, {
  test,
  it: test,
  suite,
  describe: suite,
});
Object.defineProperty(nodeTest, "mock", { get: perProgram(() => new MockTracker()), enumerable: true });
