import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import type { Files } from "../../../sandbox/lesson/files";
import { locate, MissingToolchain, pathsIn, type FindToolchain } from "./toolchain";

/** These programs are short-lived, and many start at once. */
const QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms16m", "-Xmx512m"];
const UTF8 = ["file", "stdout", "stderr"].map((stream) => `-D${stream}.encoding=UTF-8`);
const COMMENTS = /\/\*[^]*?(?:\*\/|$)|\/\/.*/g;

function textOf(files: Files, file: string): string {
  return typeof files[file] === "string" ? files[file] : "";
}

const classOf = (file: string): string => path.posix.basename(file, ".java");

/** The programs and the sources that they name, so that a unit test or a broken draft beside them does no harm. */
function sourcesFor(programs: string[], files: Files): string[] {
  const wanted = new Map(programs.map((file) => [classOf(file), file]));
  const sources = Object.keys(files).filter((file) => file.endsWith(".java"));
  for (const file of wanted.values()) {
    const words = new Set(
      textOf(files, file)
        .replaceAll(/^\s*(\/\/|\/?\*).*/gm, "")
        .match(/[\p{L}\p{N}_$]+/gu),
    );
    for (const other of sources) {
      if (words.has(classOf(other)) && !wanted.has(classOf(other))) wanted.set(classOf(other), other);
    }
  }
  return [...wanted.values()].map((file) => `./${file}`);
}

function findJars(home: string | undefined): string[] | undefined {
  const places = [
    ...(home ? ["target/dependency", "lib"].map((dir) => pathsIn(path.resolve(home, dir), /\.jar$/)) : []),
    (process.env["CLASSPATH"] ?? "")
      .split(path.delimiter)
      .flatMap((entry) => (entry.endsWith("*") ? pathsIn(entry.slice(0, -1), /\.jar$/) : entry))
      .filter((entry) => entry.endsWith(".jar"))
      .map((entry) => path.resolve(entry)),
    pathsIn("/usr/share/java", /^(amqp-client|slf4j-api|slf4j-nop)\.jar$/),
  ];
  return places.find((jars) => jars.some((jar) => path.basename(jar).startsWith("amqp-client")));
}

export const java: FindToolchain = (language, home) => {
  // What is on the PATH may be a version manager's script, or macOS's offer to install Java.
  const { stderr } = spawnSync(locate(["javac"], language), ["-J-XshowSettings:properties", "-J-version"], {
    encoding: "utf8",
  });
  const jdk = /java\.home = (.*)/.exec(stderr)?.[1]?.trim();
  if (!jdk || !existsSync(jdk)) throw new MissingToolchain("a JDK", language);
  const jars = findJars(home);
  if (!jars) throw new MissingToolchain("RabbitMQ's client, amqp-client.jar", language);
  const classPath = ["{out}", ...jars].join(path.delimiter);
  const compilerOptions = ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-cp", classPath, "-d", "{out}"];
  return {
    reads: [jdk, ...jars.filter((jar) => !jar.startsWith("/usr/")), ...pathsIn("/etc", /^java/)],
    env: {},
    buildsTogether: true,
    build: (programs, files) => [
      path.join(jdk, "bin/javac"),
      ...QUICK_START.map((option) => `-J${option}`),
      ...compilerOptions,
      ...sourcesFor(
        programs.map(({ file }) => file),
        files,
      ),
    ],
    run({ file }, files) {
      const [, name] =
        /^[ \t]*package\s+([\p{L}\p{N}_.]+)\s*;/mu.exec(textOf(files, file).replaceAll(COMMENTS, "")) ?? [];
      const main = name ? `${name}.${classOf(file)}` : classOf(file);
      return [path.join(jdk, "bin/java"), ...QUICK_START, ...UTF8, "-cp", classPath, main];
    },
    crash: /^Exception in thread "[^"\n]*" (?<name>[\w.$]+):? ?(?<message>.*)/m,
    missingLibrary: /error: package ((?!com\.rabbitmq|java\.)[a-z]\w*\.[\w.]+) does not exist/,
  };
};
