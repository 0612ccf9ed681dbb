// Builds a project once, for all of its checks. A compiler reads untrusted code, so it is isolated as programs are.

import type { NativeSetting } from "../../sandbox/grader/native-scene";
import { programFileNames } from "../../sandbox/languages/languages";
import { nativeFileName, runsInSandbox, type NativeLanguage } from "../../sandbox/languages/native";
import { bytesOf, type Files } from "../../sandbox/lesson/files";
import { AgentLink } from "./agent-link";
import type { Enclosure } from "./isolation";
import type { Packed, Report } from "./protocol";
import type { ProgramFile, Toolchain } from "./toolchains/toolchain";

const BUILD_MINUTES = 5;
const SHOWN_LINES = 6;
const KEPT_CHARACTERS = 16_000;

export interface Project {
  language: NativeLanguage;
  toolchain: Toolchain;
  files: Files;
  enclosure: Enclosure | undefined;
}

export interface Built {
  files: Packed;
  built: Packed;
  commandOf: NativeSetting["commandOf"];
}

export function fileOf(program: string, { language, files }: Pick<Project, "language" | "files">): string {
  const names = runsInSandbox(language.id)
    ? programFileNames(program, language.id)
    : [nativeFileName(program, language)];
  return names.find((name) => Object.hasOwn(files, name)) ?? names[0]!;
}

export function missingLibraryIn(output: string, { missingLibrary }: Toolchain): string | undefined {
  return missingLibrary?.exec(output)?.slice(1).find(Boolean);
}

/** Gives the report that `isLast` accepts, and what was printed before it. */
async function awaitReport(link: AgentLink, isLast: (report: Report) => boolean): Promise<[Report, string]> {
  const deadline = performance.now() + BUILD_MINUTES * 60_000;
  let output = "";
  while (performance.now() < deadline) {
    for (const report of await link.receive(deadline - performance.now())) {
      if (report.type === "limit") throw new Error(`the build had to be stopped: ${report.reason}`);
      if (isLast(report)) return [report, output];
      if (report.type === "output" && output.length < KEPT_CHARACTERS)
        output += Buffer.from(report.data, "base64").toString();
    }
  }
  throw new Error(`the build took more than ${BUILD_MINUTES} minutes`);
}

async function compile(
  project: Project,
  files: Packed,
  programs: ProgramFile[],
): Promise<[Packed, Map<string, string>]> {
  const { toolchain } = project;
  const errors = new Map<string, string>();
  if (!toolchain.build || programs.length === 0) return [{}, errors];
  const link = new AgentLink(project.enclosure);
  const errorOf = async (some: ProgramFile[]): Promise<string | undefined> => {
    link.send({ type: "start", pid: 1, command: toolchain.build!(some, project.files), args: [], env: toolchain.env });
    link.send({ type: "stdin", pid: 1, data: null });
    const [end, output] = await awaitReport(link, ({ type }) => type === "exit");
    return end.type === "exit" && end.code === 0 ? undefined : output;
  };
  try {
    await link.setUp(files, {}, []);
    // One program's error must not cost the marks of the others.
    const allBuilt = toolchain.buildsTogether && (await errorOf(programs)) === undefined;
    for (const each of allBuilt ? [] : programs) {
      const error = await errorOf([each]);
      if (error !== undefined) errors.set(each.program, error);
    }
    link.send({ type: "collect" });
    const [answer] = await awaitReport(link, ({ type }) => type === "built");
    return [answer.type === "built" ? answer.files : {}, errors];
  } finally {
    await link.close();
  }
}

/** A check may also start one of the lesson's helpers, so anything is run that needs no build. */
export async function build(project: Project, names: string[]): Promise<Built> {
  const { toolchain } = project;
  const all = Object.entries({ ...project.files, ...toolchain.files });
  const files = Object.fromEntries(
    all.map(([name, content]) => [name, Buffer.from(bytesOf(content)).toString("base64")]),
  );
  const programs = names.map((program) => ({ program, file: fileOf(program, project) }));
  const [built, errors] = await compile(
    project,
    files,
    programs.filter(({ file }) => file in files),
  );

  function commandOf(program: string): ReturnType<Built["commandOf"]> {
    const file = fileOf(program, project);
    const error = errors.get(program);
    if (!(file in files))
      return { complaint: { happened: `There is no file ${file}.`, expected: "a program of just that name." } };
    if (toolchain.build && !names.includes(program)) return { lacks: "a build, as only the lesson's programs get" };
    if (error === undefined)
      return { file, command: toolchain.run({ program, file }, project.files), env: toolchain.env };
    const lacks = missingLibraryIn(error, toolchain);
    const said = error.trim().split("\n").slice(0, SHOWN_LINES).join("\n");
    return lacks
      ? { lacks }
      : { complaint: { happened: `${file} does not compile:\n${said}`, expected: "it to compile." } };
  }
  return { files, built, commandOf };
}
