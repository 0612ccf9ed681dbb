// The package is a port of an older Node's module. What has changed since is mended here.

import ported from "assert/";

type Message = string | Error;

function ok(value: unknown, message: Message = "The expression evaluated to a falsy value"): void {
  ported.ok(value, message);
}

function equal(actual: unknown, expected: unknown, message?: Message): void {
  if (!Object.is(actual, expected)) ported.equal(actual, expected, message);
}

function notEqual(actual: unknown, expected: unknown, message?: Message): void {
  if (!Object.is(actual, expected)) return ported.notEqual(actual, expected, message);
  throw message instanceof Error ? message : new ported.AssertionError({ actual, expected, message, operator: "!=" });
}

const strict = Object.assign(ok.bind(null), ported.strict, { ok });
Object.assign(strict, { strict });

export const assert = Object.assign(ok, ported, { ok, equal, notEqual, strict });
