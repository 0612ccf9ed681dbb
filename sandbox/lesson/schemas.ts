// The YAML that authors write. These schemas also become the JSON schemas that editors use.

import { z } from "zod";
import { LANGUAGES } from "../languages/languages";
import { NATIVE_LANGUAGES } from "../languages/native";
import { MAX_NODES, RELEASE_NAMES } from "./broker-setup";

export const slugSchema = z
  .string()
  .max(80)
  .regex(/^[a-z0-9]+([-_][a-z0-9]+)*$/, "use lower-case letters, digits and hyphens, as in work-queues");

/** YAML reads `title: 101` as a number. */
const text = z
  .union([z.string(), z.number()], { error: "give some text" })
  .transform((value) => String(value).trim())
  .pipe(z.string().min(1, "give some text"));

const lessonEntry = z.union(
  [
    slugSchema.describe("The name of a lesson's folder."),
    z.strictObject({ bundled: slugSchema.describe("The name of one of Warren's own lessons.") }),
  ],
  { error: "give the name of a lesson's folder, or `bundled: <name>`" },
);

/** The compiler looks these up among the course's lessons, which gives a better error than a pattern would. */
const lessonNames = z.array(
  z.string("give a lesson's name alone, without `bundled:`"),
  "give a list of lessons, as in [hello-queue]",
);

const requirements = z
  .array(z.string("give a package's name, in quotes if it starts with @").trim())
  .max(200)
  .default([]);

const packages = z
  .strictObject({
    pypi: requirements.describe("As in requirements.txt, such as flask or pika==1.5.2, or the path of a wheel."),
    npm: requirements.describe("As after npm install, such as express or amqplib@0.10."),
  })
  .prefault({})
  .describe("Packages that programs may import. Warren pins their versions in packages.lock.");

const NATIVE_IDS = NATIVE_LANGUAGES.map(({ id }) => id);
const commandLine = z.array(z.string(), "give the command as a list, as in [go, build]").min(1);

const ownLanguage = z.strictObject({
  id: slugSchema
    .refine((id) => ![...LANGUAGES, ...NATIVE_IDS, "shared", "only"].includes(id), "Warren uses this name already")
    .describe("Names its folder in each lesson, and its code blocks."),
  name: text,
  extension: z.string().regex(/^\.[a-z\d]+$/, "give it with its dot and in small letters, as in .go"),
  fileNames: z.literal("capitalised").optional().describe("Makes the program new_task the file NewTask."),
  build: commandLine.optional().describe("Builds one program. {file}, {program} and the folder {out} are filled in."),
  run: commandLine.describe("Starts one program. Its arguments follow."),
  env: z.record(z.string(), z.string()).default({}),
  reads: z.array(z.string()).default([]).describe("Folders outside /usr that the toolchain needs under isolation."),
  command: text.optional().describe("What students type to run a program. The default is warren exec {program}."),
  install: text.default("Ask your instructor how to install it.").describe("How to get the toolchain."),
});

export const courseSchema = z.strictObject({
  format: z.literal(1, "this Warren reads format 1").describe("The version of the course format."),
  id: slugSchema.describe("Names the students' saved work and hand-in files. Never change it once a class has begun."),
  title: text,
  description: text.default("").describe("A sentence or two for the home page."),
  languages: z
    .array(z.enum(LANGUAGES))
    .min(1)
    .default([...LANGUAGES])
    .describe("The languages on offer. A new student starts in the first."),
  native: z
    .array(z.enum(NATIVE_IDS))
    .optional()
    .describe(
      "Warren's languages that run on a student's own computer. The default is all, unless `languages` leaves one out.",
    ),
  ownLanguages: z.array(ownLanguage).default([]).describe("More languages that run on a student's own computer."),
  publishSolutions: z.boolean().default(false).describe("Whether students may see solutions."),
  rabbitmq: z
    // YAML reads 4.3 as a number unless it is in quotes.
    .preprocess((value) => (typeof value === "number" ? String(value) : value), z.enum(RELEASE_NAMES))
    .optional()
    .describe("The release of RabbitMQ that lessons start with. The default is 4.2."),
  packages,
  chapters: z
    .array(z.strictObject({ title: text, description: text.optional(), lessons: z.array(lessonEntry) }))
    .min(1),
  paths: z
    .array(z.strictObject({ title: text, description: text.optional(), lessons: lessonNames.min(1, "name a lesson") }))
    .max(12, "give at most 12 paths")
    .default([])
    .describe("Short ways through the course, which the home page offers."),
  needs: z.record(z.string(), lessonNames).default({}).describe("For each lesson, the earlier ones that it builds on."),
  glossary: z.record(z.string(), text).default({}).describe("Terms and their definitions, added to Warren's own."),
});

export const programNameSchema = z
  .string()
  .regex(/^[\w-]+$/, "name a program without its extension or folder, as in worker");

const program = z.union(
  [
    programNameSchema.transform((name) => ({ name, args: "" })),
    z.strictObject({
      name: programNameSchema,
      args: z.union([z.string(), z.number().transform(String)]).default(""),
    }),
  ],
  { error: "give a program's name, or its `name` and `args`" },
);

export const frontMatterSchema = z.strictObject({
  title: text,
  summary: text.default("").describe("One sentence for the home page."),
  minutes: z.int().positive().default(15).describe("How long the lesson takes."),
  programs: z.array(program).default([]).describe("What the student hands in, and what Run offers."),
  broker: z
    .union([z.enum(["running", "stopped"]), z.strictObject({ nodes: z.int().min(1).max(MAX_NODES) })], {
      error: `give running, stopped, or a cluster of up to ${MAX_NODES} nodes, as in { nodes: 3 }`,
    })
    .default("running")
    .describe("Whether RabbitMQ is up at the start, or the size of its cluster."),
  runtime: z.enum(["built-in", "webcontainer"]).default("built-in").describe("What runs JavaScript in terminals."),
  packages,
});

export const mistakeSchema = z.strictObject({
  check: z.string().min(1).describe("The id of the check that must catch this mistake."),
  description: text.optional().describe("What is wrong, for other authors."),
});

export type PackageLists = z.infer<typeof packages>;
export type CourseConfig = z.infer<typeof courseSchema>;
export type FrontMatter = z.infer<typeof frontMatterSchema>;
