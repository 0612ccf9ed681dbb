// Two tiny WebAssembly modules, for what only a WebAssembly function can do.

/** No call gives this: an error is a small negative number. */
export const RETRY = -(2 ** 13);

const [I32, FUNCTION] = [0x7f, 0x60];
const [LOOP, IF, END, BR, RETURN, CALL, GET, TEE, CONST, NE, UNREACHABLE] = [3, 4, 11, 12, 15, 16, 32, 34, 65, 71, 0];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];
const NO_RESULT = 0x40;
const RETRY_AS_LEB128 = [0x80, 0x40];

const sized = (bytes: number[]): number[] => [bytes.length, ...bytes];
const section = (id: number, ...items: number[][]): number[] => [id, ...sized([items.length, ...items.flat()])];
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);

function run(js: object, ...sections: number[][]): unknown {
  const module = new WebAssembly.Module(Uint8Array.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections.flat()]));
  return new WebAssembly.Instance(module, { js } as WebAssembly.Imports).exports["run"];
}

/** Makes a function of `arity` integers fit for a table, so that C can call it through a pointer. */
export function tableFunction(arity: number, results: 0 | 1, call: (...args: number[]) => number | void): unknown {
  const integers = (length: number): number[] => sized(Array.from({ length }, () => I32));
  return run(
    { call },
    section(TYPES, [FUNCTION, ...integers(arity), ...integers(results)]),
    section(IMPORTS, [...name("js"), ...name("call"), 0, 0]),
    section(EXPORTS, [...name("run"), 0, 0]),
  );
}

/**
 * A function that may suspend always does so, which is slow, and fails where JavaScript is on the stack. So a call of
 * `arity` integers that seldom has to `wait` stays a plain one, inside this loop:
 *
 *     for (;;) { result = call(...args); if (result != RETRY) return result; wait(); }
 */
export function retryingCall(arity: number, call: (...args: number[]) => number, wait: unknown): unknown {
  const parameters = Array.from({ length: arity }, (_, index) => index);
  const result = arity;
  const body = [
    [1, 1, I32],
    [LOOP, NO_RESULT, ...parameters.flatMap((index) => [GET, index]), CALL, 0, TEE, result],
    [CONST, ...RETRY_AS_LEB128, NE, IF, NO_RESULT, GET, result, RETURN, END],
    [CALL, 1, BR, 0, END, UNREACHABLE, END],
  ];
  return run(
    { call, wait },
    section(TYPES, [FUNCTION, ...sized(parameters.map(() => I32)), 1, I32], [FUNCTION, 0, 0]),
    section(IMPORTS, [...name("js"), ...name("call"), 0, 0], [...name("js"), ...name("wait"), 0, 1]),
    section(FUNCTIONS, [0]),
    section(EXPORTS, [...name("run"), 0, 2]),
    section(CODE, sized(body.flat())),
  );
}
