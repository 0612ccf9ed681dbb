// The components that a lesson's text may use, and their attributes.

import { z } from "zod";
import { LANGUAGES } from "../languages/languages";
import { programNameSchema } from "./schemas";

const id = z.string().regex(/^[a-z\d][\w-]*$/i, "use letters, digits and hyphens");
const flag = z.boolean().default(false);
const name = z.string().min(1);
const table = z.record(z.string(), z.json()).default({});
const words = z.string().optional();
const none = z.strictObject({});

/** `native` are the ids of the lesson's native languages. */
export function langSchema(native: string[]): z.ZodType<Record<string, string | undefined>> {
  const languages = [...LANGUAGES, ...native];
  return z
    .strictObject({
      only: z.enum(languages).optional(),
      ...Object.fromEntries(languages.map((language) => [language, words])),
    })
    .refine(
      (props) => (props.only === undefined) === Object.keys(props).some((key) => key !== "only"),
      `give either \`only\`, or ${LANGUAGES.map((language) => `\`${language}\``).join(" and ")}`,
    );
}

export const componentSchemas = {
  Lang: langSchema([]),
  File: z.strictObject({ name }),
  Term: z.strictObject({ name: name.optional() }),
  Run: z
    .strictObject({
      program: programNameSchema.optional(),
      args: z.string().optional(),
      env: z.string().optional(),
      command: name.optional(),
      terminal: z.int().positive().optional(),
    })
    .refine(({ program, command }) => !program !== !command, "give either `program` or `command`"),
  Predict: z.strictObject({ id, multiple: flag }),
  Quiz: z.strictObject({ id, multiple: flag, points: z.number().nonnegative().default(0), exam: flag }),
  Choice: z.strictObject({ id: id.optional(), correct: flag }),
  Why: none,
  Written: z.strictObject({ id, points: z.number().nonnegative().optional() }),
  ModelAnswer: none,
  Callout: z.strictObject({ type: z.enum(["note", "tip", "warning"]).default("note"), title: name.optional() }),
  Exercise: z.strictObject({ title: name.optional(), id: id.optional() }),
  Hints: none,
  Hint: none,
  Topology: none,
  Exchange: z.strictObject({
    name,
    type: z.enum(["direct", "fanout", "topic", "headers"]).default("direct"),
    arguments: table,
  }),
  Queue: z.strictObject({ name, arguments: table }),
  Binding: z.strictObject({ from: name, to: name, key: z.string().default(""), arguments: table }),
  Publish: z.strictObject({
    exchange: z.string().default(""),
    key: z.string().default(""),
    body: z.string().default("Hello"),
    headers: table,
    label: name.optional(),
  }),
  RoutingTester: z.strictObject({
    type: z.enum(["topic", "direct"]).default("topic"),
    bindings: z.array(z.string()).min(1),
    routingKey: z.string().default(""),
  }),
};

export type ComponentName = keyof typeof componentSchemas;
export type PropsOf<Name extends ComponentName> = z.infer<(typeof componentSchemas)[Name]>;

/** What the compiler makes of a `<Topology>` and its children. */
export interface TopologySetup {
  exchanges: PropsOf<"Exchange">[];
  queues: PropsOf<"Queue">[];
  bindings: PropsOf<"Binding">[];
  publishes: PropsOf<"Publish">[];
}
