// Checks saved work that comes from outside: a file, or another computer.

import { z } from "zod";
import { LANGUAGES } from "../../languages/languages";
import { hashesIn, type PackedWork } from "./packed";
import { kindOf, placeOf } from "./saved";

export const languageSchema = z.enum(LANGUAGES);
export const contentSchema = z.union([z.string(), z.object({ base64: z.base64() })]);
export const answerSchema = z.union([z.array(z.string()), z.string()]);
export const markSchema = z.object({ score: z.number(), maxScore: z.number(), language: languageSchema });

/** The latest that a date can show. */
const timeSchema = z.number().min(0).max(8.64e15);
const aboutFile = { starter: z.string().optional(), machine: z.enum(["changed", "made"]).optional() };
const resultSchema = z.object({
  id: z.string(),
  title: z.string(),
  points: z.number(),
  hidden: z.boolean(),
  outcome: z.enum(["passed", "failed", "not-gradable", "broken"]),
  earned: z.number().optional(),
  message: z.string(),
  source: z.object({ file: z.string(), line: z.number() }).optional(),
});

/** By the kind of key. */
const VALUE_SCHEMAS = new Map<string, z.ZodType>(
  Object.entries({
    file: z.object({ content: contentSchema.nullable(), ...aboutFile }),
    version: z.object({
      at: timeSchema,
      reason: z.string(),
      files: z.record(z.string(), z.object({ hash: z.string(), ...aboutFile })),
    }),
    answer: answerSchema,
    submitted: z.array(z.string()),
    checked: z.object({ mark: markSchema, print: z.string(), results: z.array(resultSchema).optional() }),
    mark: markSchema,
    worked: languageSchema,
    language: languageSchema,
    "last-lesson": z.string(),
    student: z.string(),
    open: z.string(),
    exported: z.string(),
    panes: z.record(z.string(), z.number()),
    terminals: z.boolean(),
  }),
);

/** A file's own name may be odd, since a program chose it. It may not lead out of the project. */
export function leavesProject(path: string): boolean {
  return path.split("/").some((step) => /^\.{0,2}$/.test(step));
}

function isSound(key: string, value: unknown, contents: PackedWork["contents"]): boolean {
  if (value === undefined) return true;
  if (VALUE_SCHEMAS.get(kindOf(key))?.safeParse(value).success === false) return false;
  if (kindOf(key) === "file") return !leavesProject(placeOf(key).name);
  if (kindOf(key) !== "version") return true;
  const hashes = hashesIn({ [key]: { value, at: 0, by: "", seen: {} } });
  const paths = Object.keys((value as { files: object }).files);
  return hashes.every((hash) => Object.hasOwn(contents, hash)) && !paths.some(leavesProject);
}

export const packedWorkSchema: z.ZodType<PackedWork> = z
  .object({
    entries: z.record(
      z.string(),
      z.object({
        value: z.unknown().optional(),
        at: timeSchema,
        by: z.string(),
        seen: z.record(z.string(), timeSchema),
      }),
    ),
    contents: z.record(z.string(), contentSchema.nullable()),
  })
  .superRefine(({ entries, contents }, context) => {
    const [key] = Object.entries(entries).find(([each, { value }]) => !isSound(each, value, contents)) ?? [];
    if (key !== undefined) context.addIssue({ code: "custom", path: ["entries", key] });
  });
