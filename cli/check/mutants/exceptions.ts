// A lesson's mutants.yaml: the mutants that are right answers after all, and the variants that are not.

import { readdirSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { fail } from "../../course/problem";
import { readYaml } from "../../course/source-file";
import { VARIANTS } from "./right-variants";

export const EXCEPTIONS_FILE = "mutants.yaml";

const reason = z.string({ error: "give the reason" }).trim().min(1, "give the reason");
const name = z.string({ error: "put the mutant's name in quotes, since it holds a colon" }).trim().min(1);

const exceptionsSchema = z.strictObject({
  format: z.literal(1, "this Warren reads format 1").default(1),
  harmless: z.array(z.strictObject({ reason, mutants: z.array(name).min(1) })).default([]),
  disallowed: z.array(z.strictObject({ reason, variant: z.enum(VARIANTS) })).default([]),
});

export type Exceptions = z.infer<typeof exceptionsSchema>;

export function readExceptions(lessonDir: string): Exceptions {
  const names = readdirSync(lessonDir);
  if (names.includes(EXCEPTIONS_FILE)) return readYaml(path.join(lessonDir, EXCEPTIONS_FILE), exceptionsSchema).value;
  const misnamed = names.find((each) => /^mutants?\.ya?ml(\.txt)?$/i.test(each));
  if (misnamed) fail(path.join(lessonDir, misnamed), 1, `rename this to ${EXCEPTIONS_FILE}`);
  return exceptionsSchema.parse({});
}

/** In a pattern, `*` stands for any text. */
export function matches(pattern: string, mutant: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return mutant === first;
  let at = mutant.startsWith(first) ? first.length : Infinity;
  for (const piece of rest) {
    const found = mutant.indexOf(piece, at);
    at = found < 0 ? Infinity : Math.max(at, found + piece.length);
  }
  return at <= mutant.length - last.length && mutant.endsWith(last);
}
