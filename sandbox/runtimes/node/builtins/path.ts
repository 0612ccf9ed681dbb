import * as pathe from "pathe";
import { invalidArgument } from "../errors";

/** `pathe` forgives an undefined path, which in Node is a common and telling error. */
function strict<Result>(original: (...paths: string[]) => Result): (...paths: string[]) => Result {
  return (...paths) => {
    for (const value of paths) if (typeof value !== "string") throw invalidArgument('"path"', "of type string", value);
    return original(...paths);
  };
}

export const path = {
  sep: "/",
  delimiter: ":",
  basename: pathe.basename,
  dirname: pathe.dirname,
  extname: pathe.extname,
  format: pathe.format,
  isAbsolute: pathe.isAbsolute,
  join: strict(pathe.join),
  normalize: pathe.normalize,
  parse: (file: string) => ({ ...pathe.parse(file), ...(!file.includes("/") && { dir: "" }) }),
  relative: strict(pathe.relative),
  resolve: strict(pathe.resolve),
  toNamespacedPath: (file: string) => file,
  // Packages take its `isAbsolute` to refuse a path from any system, which this one does too.
  win32: { sep: "\\", delimiter: ";", isAbsolute: pathe.isAbsolute, basename: pathe.basename },
  get posix(): unknown {
    return path;
  },
};
