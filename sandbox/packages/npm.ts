import satisfies from "semver/functions/satisfies";
import { z } from "zod";
import type { Naming } from "./requirement";

const REQUIREMENT = /^((?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*)(?:@([\w\s.*^~<>=|+-]*))?$/i;
const TAG = /^(?!v?\d|x$)[a-z]/i;

export const npm: Naming = {
  runtime: "node",
  parse(text) {
    const [, name, range = ""] = REQUIREMENT.exec(text.trim()) ?? [];
    // npm would take the one for a file, and the other for a folder.
    if (!name || /\.(tgz|tar|tar\.gz)$/i.test(text.trim()) || range.trim().startsWith(".")) return undefined;
    return { text: text.trim(), name, range: range.trim() };
  },
  // Only the registry knows what a tag such as `latest` stands for.
  satisfies: (version, range) => range === "" || TAG.test(range) || satisfies(version, range, { loose: true }),
};

/** Here `node` runs TypeScript by itself and nothing watches files, so asking for one of these is no fault. */
export const STOOD_IN_FOR = /^(typescript|tsx|ts-node|ts-node-dev|nodemon|@nestjs\/cli|@types\/.+)$/;

const texts = z.record(z.string(), z.string()).optional();

export const manifestSchema = z.looseObject({
  name: z.string().optional(),
  version: z.string().optional(),
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
});

export type Manifest = z.infer<typeof manifestSchema>;
