// The toolchains that build nothing. Each makes its programs' output unbuffered, as a terminal would.

import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { PACKAGE_DIR } from "../../paths";
import { ask, locate, MissingToolchain, pathsIn, type FindToolchain } from "./toolchain";

export const ruby: FindToolchain = (language) => {
  const about = 'require "bunny"; puts RbConfig.ruby, RbConfig::CONFIG["prefix"], Gem.path';
  const [command, prefix, ...gems] = ask([locate(["ruby"], language), "-e", about], "the gem bunny", language);
  return {
    reads: [prefix!, ...gems],
    env: { GEM_PATH: gems.join(path.delimiter) },
    files: { ".unbuffered.rb": "$stdout.sync = true\n" },
    run: ({ file }) => [command!, "-EUTF-8", "-r./.unbuffered.rb", file],
    crash: /^\S+:\d+:in [`'][^\n]*?': (?<message>.*) \((?<name>[\w:]+)\)$/m,
    missingLibrary: /in [`'](?:Kernel#)?require': cannot load such file -- (\w\S*)/,
  };
};

const AUTOLOAD = "vendor/autoload.php";

export const php: FindToolchain = (language, home) => {
  const found = locate(["php"], language);
  const evaluate = (code: string, what: string): string => ask([found, "-r", code], what, language).at(-1)!;
  const command = evaluate("echo PHP_BINARY;", "the command php");
  const library =
    home && existsSync(path.join(home, "vendor/composer"))
      ? path.resolve(home, AUTOLOAD)
      : evaluate('echo stream_resolve_include_path("PhpAmqpLib/autoload.php") ?: exit(1);', "php-amqplib");
  const loader = `<?php\nrequire_once '${library.replaceAll(/['\\]/g, "\\$&")}';\n`;
  return {
    reads: [command, path.dirname(library), ...pathsIn("/etc", /^php/)],
    env: {},
    library: { [AUTOLOAD]: loader },
    files: { [AUTOLOAD]: loader, [`../${AUTOLOAD}`]: loader },
    run: ({ file }) => [command, "-d", "display_errors=stderr", "-d", "log_errors=0", "-f", file, "--"],
    crash: /(?:Fatal error: +Uncaught )(?<name>[\w\\]+): (?<message>.*?)(?: in \S+:\d+)?$/m,
  };
};

export const python: FindToolchain = (language, home) => {
  const own = [".venv/bin/python", ".venv/Scripts/python.exe"].map((name) => path.resolve(home ?? "", name));
  const found = (home && own.find((file) => existsSync(file))) || locate(["python3", "python"], language);
  // The first place on the path is the current folder, which is no part of the toolchain.
  const about =
    "import sys; del sys.path[0]; import pika; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path, sep='\\n')";
  const [command, prefix, base, ...places] = ask([found, "-c", about], "the package pika", language);
  return {
    reads: [prefix!, base!, ...places],
    env: {
      PYTHONPATH: places.join(path.delimiter),
      PYTHONUNBUFFERED: "1",
      PYTHONUTF8: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      OMP_NUM_THREADS: "1",
    },
    run: ({ file }) => [command!, file],
    crash: /^(?<name>[A-Za-z][\w.]*): (?<message>.*)\n?$(?![^])/m,
    missingLibrary: /^ModuleNotFoundError: No module named '([\w.]+)'/m,
  };
};

export const javascript: FindToolchain = (language, home) => {
  const places = [home, process.cwd(), PACKAGE_DIR].flatMap((dir) =>
    dir ? (createRequire(path.resolve(dir, "index.js")).resolve.paths("amqplib") ?? []) : [],
  );
  const found = places.find((dir) => existsSync(path.join(dir, "amqplib")));
  if (!found) throw new MissingToolchain("the package amqplib", language);
  const modules = realpathSync(found);
  const link = `try { require("fs").symlinkSync(${JSON.stringify(modules)}, "../node_modules", "junction"); } catch {}\n`;
  return {
    // One by one, since Warren and its solutions may be among them.
    reads: pathsIn(modules, /^(?!\.|warren-lab$)/),
    env: {},
    files: { ".modules.cjs": link },
    run: ({ file }) => [process.execPath, "--no-warnings", "-r", "./.modules.cjs", file],
    crash: /^(?<name>\w*Error)(?: \[\w+\])?: (?<message>.*)/m,
    missingLibrary:
      /Cannot find (?:module|package) '([@\w][^':]*)'|No such built-in module: (node:\w+)|Unknown file extension "(\.m?ts)"/,
  };
};
