import { z } from "zod";
import { LANGUAGES } from "../languages/languages";

export const filesSchema = z.record(z.string(), z.union([z.string(), z.object({ base64: z.base64() })]));

/** What Export and Hand in both write: `*.warren.json`. A grader runs the checks again, and reads no mark from it. */
export const workFileSchema = z.object({
  format: z.literal("warren-work"),
  version: z.literal(1),
  course: z.object({ id: z.string(), title: z.string() }),
  student: z.string().optional(),
  lessons: z.record(
    z.string(),
    z.object({
      /** The language to grade. */
      language: z.enum(LANGUAGES),
      /** For each language that the student worked in: every program, and every file that differs from the starter. */
      code: z.partialRecord(z.enum(LANGUAGES), filesSchema),
      answers: z.record(z.string(), z.union([z.array(z.string()), z.string()])),
      /** Export only: the starter's files that the student deleted. */
      deleted: z.partialRecord(z.enum(LANGUAGES), z.array(z.string())).optional(),
      /** Export only: progress for the home page. */
      best: z.object({ score: z.number(), maxScore: z.number(), language: z.enum(LANGUAGES) }).optional(),
    }),
  ),
});

export type WorkFile = z.infer<typeof workFileSchema>;
