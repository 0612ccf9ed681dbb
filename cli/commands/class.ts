import { InvalidArgumentError, Option, type Command } from "commander";
import { existsSync } from "node:fs";
import { availableParallelism, networkInterfaces } from "node:os";
import { writePublication } from "../class/course";
import { startClass, type ServerOptions } from "../class/server";
import { backUp } from "../class/store";
import { resolveCourseDir } from "../course/config";
import { requireSafePlace } from "../grade/output";
import { parsePort, wholeNumber } from "../options";
import { INSTRUCTOR_PAGE_DIR } from "../paths";
import { isLoopback } from "../site/listen";
import { requireShell } from "../site/shell";
import { UserError } from "../user-error";

const EVERY_ADDRESS = "0.0.0.0";

interface ClassOptions extends Omit<ServerOptions, "host"> {
  host?: string | true;
  backup?: string;
  compile?: boolean;
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new InvalidArgumentError("Give an address with no path, such as https://rabbitmq.example.edu.");
}

function addressOnNetwork(): string | undefined {
  const all = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return all.find(({ family, internal }) => family === "IPv4" && !internal)?.address;
}

async function run(argument: string | undefined, options: ClassOptions): Promise<void> {
  // The database holds every link to the class, and every mark.
  process.umask(0o077);
  if (options.backup) {
    requireSafePlace("--backup", options.backup, undefined);
    await backUp(options.data, options.backup);
    return console.error(`Wrote ${options.backup}.`);
  }
  const courseDir = resolveCourseDir(argument);
  if (options.compile) {
    return writePublication(courseDir, options.data).catch((error: unknown) => {
      throw error instanceof Error && "syscall" in error ? new UserError(error.message) : error;
    });
  }
  requireShell();
  if (!existsSync(INSTRUCTOR_PAGE_DIR)) throw new UserError("the class's pages are not built. Run `npm run build`.");
  requireSafePlace("--data", options.data, undefined);

  const host = options.host === true ? EVERY_ADDRESS : options.host || "127.0.0.1";
  console.error(`Publishing ${courseDir}…`);
  const { room, close } = await startClass(courseDir, { ...options, host });
  if (host === EVERY_ADDRESS && !options.url) room.url.hostname = addressOnNetwork() ?? room.url.hostname;
  if (room.url.protocol === "http:" && !isLoopback(room.url.hostname)) {
    console.error(
      "This is plain HTTP, so others on the network can read logins. For marks that count, use an HTTPS proxy and --url.",
    );
  }
  console.log(`Students: ${room.joinLink}\nInstructor: ${room.instructorLink}`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => void close().finally(() => process.exit(0)));
  }
}

export function register(program: Command): void {
  program
    .command("class")
    .description("run a live class: joining, saved work, hand-ins, a board and a gradebook")
    .argument("[course]", "the course's folder (default: the current folder's course, else the bundled one)")
    .requiredOption("--data <dir>", "the folder that keeps the class; it is made if it is missing")
    .option("--port <n>", "the port; 0 takes any free one", parsePort, 3000)
    .option("--host [address]", "listen on this address and not on loopback; without one, on all")
    .option("--url <address>", "where browsers reach the class, if it is behind a proxy", parseUrl)
    .option(
      "--jobs <n>",
      "how many hand-ins are graded at once",
      wholeNumber(1, 64),
      Math.min(availableParallelism(), 4),
    )
    .option("--backup <file>", "copy the database to this file and exit; safe while the class runs")
    .addOption(new Option("--compile", "write the compiled course into --data, for a server").hideHelp())
    .action(run);
}
