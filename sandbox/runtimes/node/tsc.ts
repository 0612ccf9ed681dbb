// `tsc`, as far as a project's build needs it: it writes JavaScript, and checks no type.

import { dirname, join, relative, resolve } from "pathe";
import { transform } from "sucrase";
import { fsSync } from "./builtins/fs-sync";
import { compilerOptionsIn } from "./modules/tsconfig";
import type { Program } from "./program";

const SOURCE = /(?<!\.d|\.spec|-spec)\.[cm]?ts$/;

function commonFolder(files: string[], folder = dirname(files[0] ?? "/")): string {
  return folder === "/" || files.every((file) => file.startsWith(`${folder}/`))
    ? folder
    : commonFolder(files, dirname(folder));
}

export function tsc(program: Program, args: string[]): void {
  const { cwd, files, modules } = program;
  const option = (...names: string[]): string | undefined => args.find((_, at) => names.includes(args[at - 1]!));
  const project = resolve(cwd, option("-p", "--project") ?? ".");
  const configFile = files.isFile(project) ? project : join(project, "tsconfig.json");
  const folder = dirname(configFile);
  const compilerOptions = compilerOptionsIn(configFile, modules.readSource(configFile) ?? "{}");
  program.write("stderr", "tsc: types are not checked here.\n");
  if (compilerOptions.noEmit || args.includes("--noEmit")) return;

  const named = args.filter((arg) => SOURCE.test(arg)).map((arg) => resolve(cwd, arg));
  const all =
    named.length > 0
      ? named
      : files.filesBelow(folder).filter((file) => SOURCE.test(file) && !file.includes("/node_modules/"));
  const rootDir = option("--rootDir") ?? compilerOptions.rootDir;
  const hasSourceFolder = all.some((file) => file.startsWith(`${folder}/src/`)) && named.length === 0;
  const root = rootDir ? resolve(folder, rootDir) : hasSourceFolder ? `${folder}/src` : commonFolder(all);
  const outDir = option("--outDir") ?? compilerOptions.outDir;
  for (const file of all.filter((each) => each.startsWith(join(root, "/")))) {
    const target = join(outDir ? resolve(folder, outDir) : root, relative(root, file)).replace(/ts$/, "js");
    const isModule =
      /^es/i.test(compilerOptions.module ?? "") || modules.isInModuleScope(file) || file.endsWith(".mts");
    const code = modules.asJavaScript(file, modules.readSource(file)!);
    fsSync.mkdirSync(dirname(target), { recursive: true });
    fsSync.writeFileSync(
      target,
      isModule ? code : transform(code, { transforms: ["imports"], disableESTransforms: true }).code,
    );
  }
}
