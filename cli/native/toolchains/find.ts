import { realpathSync } from "node:fs";
import path from "node:path";
import { fillIn, type NativeLanguage, type Recipe } from "../../../sandbox/languages/native";
import { javascript, php, python, ruby } from "./interpreters";
import { java } from "./java";
import { locate, type FindToolchain, type ProgramFile, type Toolchain } from "./toolchain";

const BUILT_IN: Record<string, FindToolchain> = { java, ruby, php, python, javascript };

function fromRecipe(language: NativeLanguage, { build, run, env, reads }: Recipe): Toolchain {
  const tools: string[] = [];
  const resolved = ([first, ...rest]: string[]): ((program: ProgramFile) => string[]) => {
    const tool = first!.includes("{") ? undefined : realpathSync(locate([first!], language));
    if (tool) tools.push(tool);
    return (program) => [tool ?? first!, ...rest].map((word) => fillIn(word, { ...program }));
  };
  const [building, running] = [build && resolved(build), resolved(run)];
  return {
    reads: [...tools, ...reads.map((each) => path.resolve(each))],
    env,
    build: building && (([program]) => building(program!)),
    run: running,
  };
}

/** Throws `MissingToolchain`, which says how to install it. */
export function findToolchain(language: NativeLanguage, home?: string): Toolchain {
  return language.recipe ? fromRecipe(language, language.recipe) : BUILT_IN[language.id]!(language, home);
}
