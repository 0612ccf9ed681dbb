// `*.warren.json`, which Export and Hand in write, and Import and the grader read. A grader takes no mark from it.

import { z } from "zod";
import { asPlainText } from "../bytes/text";
import {
  leavesProject,
  answerSchema,
  contentSchema,
  languageSchema,
  markSchema,
  packedWorkSchema,
} from "./work/schema";

export const filesSchema = z.record(z.string(), contentSchema);

const header = {
  format: z.literal("warren-work"),
  course: z.object({ id: z.string(), title: z.string() }),
  student: z.string().optional(),
};

const lessonSchema = z.object({
  /** The language to grade. */
  language: languageSchema,
  code: z.partialRecord(languageSchema, filesSchema),
  answers: z.record(z.string(), answerSchema),
});

/** Its `code` has every program and every changed file, and lies over the starter. */
const version1Schema = z.object({
  ...header,
  version: z.literal(1),
  lessons: z.record(
    z.string(),
    lessonSchema.extend({
      deleted: z.partialRecord(languageSchema, z.array(z.string())).optional(),
      best: markSchema.optional(),
    }),
  ),
});

/** Its `code` is the whole project, in the language to grade, or is empty if only questions were answered. */
const handInSchema = z.object({
  ...header,
  version: z.literal(2),
  lessons: z.record(
    z.string(),
    lessonSchema.extend({
      /** Fingerprints by path, so that an import can tell which files were the student's own. */
      starter: z.record(z.string(), z.string()).optional(),
    }),
  ),
});

const exportSchema = z.object({ ...header, version: z.literal(2), saved: packedWorkSchema });

export type Version1File = z.infer<typeof version1Schema>;
export type HandInFile = z.infer<typeof handInSchema>;
export type ExportFile = z.infer<typeof exportSchema>;
export type WorkFile = Version1File | HandInFile | ExportFile;

export class UnreadableWork extends Error {}

function jsonOf(bytes: Uint8Array, name: string): { format?: unknown; version?: unknown; saved?: unknown } | null {
  const text = asPlainText(bytes);
  if (text === undefined) throw new UnreadableWork(`${name} is not UTF-8 text`);
  try {
    return JSON.parse(text) as object;
  } catch {
    throw new UnreadableWork(`${name} is cut short or damaged`);
  }
}

function requireUsableNames({ lessons }: Version1File | HandInFile, name: string): void {
  for (const [slug, lesson] of Object.entries<Version1File["lessons"][string]>(lessons)) {
    if (slug.includes("/")) throw new UnreadableWork(`${name} is damaged at "lessons.${slug}"`);
    const paths = [...Object.values<object>(lesson.code).map(Object.keys), ...Object.values(lesson.deleted ?? {})];
    const astray = paths.flat().find(leavesProject);
    if (astray !== undefined) throw new UnreadableWork(`${name} names a file outside the project, ${astray}`);
  }
}

/** An error's message calls the file `name`. */
export function parseWorkFile(bytes: Uint8Array, name: string): WorkFile {
  const json = jsonOf(bytes, name);
  if (json?.format !== "warren-work") throw new UnreadableWork(`${name} is not one that Export or Hand in wrote`);
  if (typeof json.version === "number" && json.version !== 1 && json.version !== 2) {
    throw new UnreadableWork(`another version of Warren wrote ${name}`);
  }
  const schema = json.version === 1 ? version1Schema : json.saved ? exportSchema : handInSchema;
  const { data, error } = schema.safeParse(json);
  if (error) throw new UnreadableWork(`${name} is damaged at "${error.issues[0]!.path.join(".")}"`);
  if ("lessons" in data) requireUsableNames(data, name);
  return data;
}
