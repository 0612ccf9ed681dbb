import { dirname, resolve } from "pathe";
import { codedError } from "../errors";
import type { Program } from "../program";
import { callingLine, learnerSource, type Frame } from "../stack";
import { LOAD_ERROR_PLACES } from "./compile";
import { isWellKnown } from "./missing-packages";
import { isPath, packageNameOf, type Resolver, type Style } from "./resolve";

interface Search {
  specifier: string;
  parent: string;
  style: Style;
  place?: Frame;
}

/** Node's error for a module that cannot be found, with a word on why where the sandbox is the cause. */
export function notFound(program: Program, resolver: Resolver, { specifier, parent, style, place }: Search): Error {
  const name = packageNameOf(specifier);
  const { packages } = program.modules;
  const installed = isPath(specifier) ? undefined : packages.named(name);
  if (installed && !packages.isDownloaded(installed)) {
    return program.unsupported(`Loading ${name} in this way`, `Write require("${name}") or an import statement.`);
  }
  const isRealPackage = !isPath(specifier) && !installed && (isWellKnown(name) || resolver.isDeclared(name, parent));
  const source = place ? learnerSource([place]) : callingLine();
  const explanation = isRealPackage ? `\n${program.missingPackages.add(name, source)}` : "";
  if (style === "require") {
    const stack = parent ? `\nRequire stack:\n- ${parent}` : "";
    const message = `Cannot find module '${specifier}'${explanation}${stack}`;
    return codedError("MODULE_NOT_FOUND", message, { requireStack: parent ? [parent] : [] });
  }
  const what = isPath(specifier) ? `module '${resolve(dirname(parent), specifier)}'` : `package '${name}'`;
  const guess = isPath(specifier) && resolver.find(specifier, parent, "require");
  const hint = guess
    ? `\nDid you mean to import "${specifier}${guess.slice(resolve(dirname(parent), specifier).length)}"?`
    : "";
  const error = codedError("ERR_MODULE_NOT_FOUND", `Cannot find ${what} imported from ${parent}${hint}${explanation}`);
  if (place) LOAD_ERROR_PLACES.set(error, place);
  return error;
}
