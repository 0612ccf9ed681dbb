import type { Command } from "commander";
import { spawn } from "node:child_process";
import path from "node:path";
import { commandFor } from "../../sandbox/languages/native";
import type { NativeCode } from "../../sandbox/lesson/compiled";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { announceBroker } from "../broker/running-brokers";
import { loadLesson, openCourse, resolveCourseDir } from "../course/course";
import { listOf } from "../grade/entries/names";
import { layDesk, noteIn, openDesk, writeMissing } from "../native/desk";
import { DeskServer } from "../native/desk-server";
import { allCodeOf } from "../native/proofs";
import { findToolchain } from "../native/toolchains/find";
import { MissingToolchain } from "../native/toolchains/toolchain";
import { parsePort, parseSlug } from "../options";
import { listen } from "../site/listen";
import { LiveCourse } from "../site/live-course";
import { UserError } from "../user-error";

interface WorkOptions {
  language?: string;
  course?: string;
  port: number;
  open: boolean;
}

/** A browser keeps answers by address, so this stays the same from day to day. */
const DEFAULT_PORT = 3672;

function chooseCode(all: NativeCode[], slug: string, wanted: string | undefined): NativeCode {
  const found = all.find(({ language }) => language.id === wanted?.toLowerCase());
  if (found) return found;
  if (all.length === 0) throw new UserError(`${slug} has no programs to write.`);
  const choices = listOf(
    all.map(({ language }) => language.id),
    "disjunction",
  );
  throw new UserError(`${wanted ? `${slug} is not set in ${wanted}. ` : ""}Give --language ${choices}.`);
}

/** The lesson opens all the same, since installing may take the build file that has just been written. */
function prepareToolchain({ language }: NativeCode, dir: string): void {
  try {
    writeMissing(dir, findToolchain(language, dir).library ?? {});
  } catch (error) {
    if (!(error instanceof MissingToolchain)) throw error;
    console.error(error.message);
  }
}

function openInBrowser(url: string): void {
  const command = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  // The address has been printed, so no opener is no loss.
  spawn(command, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

async function work(slug: string, folder: string | undefined, options: WorkOptions): Promise<void> {
  const dir = path.resolve(folder ?? (noteIn(".")?.lesson === slug ? "." : slug));
  const note = noteIn(dir);
  const course = resolveCourseDir(note ? openDesk(dir, options).course : options.course);
  if (dir === path.join(course, slug))
    throw new UserError(`${dir} is the lesson's own folder. Name another for your work.`);
  const lesson = await loadLesson(openCourse(course), slug);
  const code = chooseCode(allCodeOf(lesson), slug, options.language ?? note?.language);
  const desk = { dir, lesson: slug, course };
  const written = layDesk(desk, code.language, code.starter);
  console.error(written.length > 0 ? `Wrote ${listOf(written)}.` : "Your files are as you left them.");
  prepareToolchain(code, dir);

  const live = new LiveCourse(course);
  const server = new DeskServer(live, desk, code.language.id);
  await server.startBroker();
  const url = new URL(
    SITE_PATHS.lessonPage(slug),
    await listen(server.http, { host: "127.0.0.1", port: options.port }),
  );
  announceBroker(Number(url.port));
  console.log(`Folder: ${dir}\nBroker: amqp://localhost:5672\nLesson: ${url.href}`);
  const [first] = lesson.programs;
  if (first) console.error(`In another terminal, in that folder, try: ${commandFor(first.name, code.language)}`);
  if (options.open && process.stdout.isTTY) openInBrowser(url.href);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(0));
}

export function register(program: Command): void {
  program
    .command("work")
    .description("do a lesson with your own editor and toolchain")
    .argument("<lesson>", "the lesson, such as work-queues", parseSlug)
    .argument("[dir]", "the folder for your work (default: one with the lesson's name)")
    .option("--language <id>", "such as java, ruby, php or python")
    .option("--course <dir>", "the course's folder (default: this folder's course, else the bundled one)")
    .option("--port <n>", "the port of the lesson's page; 0 takes any free one", parsePort, DEFAULT_PORT)
    .option("--no-open", "only print the page's address")
    .action(work);
}
