// Bubblewrap around one check's programs: a network and processes of their own, the toolchain to read, a small disk.

import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { PACKAGE_DIR } from "../paths";
import { isWithin } from "../read-folder";

export const NATIVE_LIMITS = { memoryMegabytes: 1536, threads: 512, diskMegabytes: 512, openFiles: 1024 };
export const ISOLATED_ROOT = "/tmp/student";
export const ISOLATED_AGENT = "/warren/agent.mjs";

const MEGABYTE = 2 ** 20;
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const SYSTEM_SETTINGS = ["/etc/alternatives", "/etc/ld.so.cache", "/etc/hosts", "/etc/ssl/openssl.cnf"];
/** Debian gives these ids to nobody. */
const SPARE_USERS = { first: 61_000, count: 3900 };
let usersTaken = randomInt(SPARE_USERS.count);

export interface Isolation {
  /** Files and folders that no program may see, even if they lie within the toolchain's. */
  secrets: string[];
}

export interface Enclosure extends Isolation {
  /** The toolchain's files and folders outside the system's. */
  reads: string[];
  agent?: string;
}

let nodeFiles: string[] | undefined;

/** Node's program, and the libraries that one from conda or Homebrew keeps outside the system's folders. */
function findNodeFiles(): string[] {
  // A report would look up the name of each open socket.
  Object.assign(process.report, { excludeNetwork: true });
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const libraries = sharedObjects.filter((each) => path.isAbsolute(each)).map((each) => path.normalize(each));
  return [process.execPath, ...libraries.filter((each) => !SYSTEM.some((dir) => isWithin(dir, each)))];
}

function mounts({ reads, secrets }: Enclosure): string[] {
  const links = SYSTEM.filter((each) => lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink());
  const shown = [...new Set([...SYSTEM, ...SYSTEM_SETTINGS, ...(nodeFiles ??= findNodeFiles()), ...reads])].filter(
    (each) => existsSync(each) && !links.some((link) => isWithin(link, each)),
  );
  const hidden = [PACKAGE_DIR, homedir(), ...secrets]
    .filter((each) => existsSync(each))
    .map((each) => realpathSync(each))
    .filter((each) => shown.some((dir) => isWithin(dir, each)));
  const steps = [
    ...shown.map((at) => ({ at, args: ["--ro-bind", at, at] })),
    ...hidden.map((at) => ({
      at,
      args: statSync(at).isDirectory() ? ["--size", "4096", "--tmpfs", at] : ["--ro-bind", "/dev/null", at],
    })),
  ];
  // Outer folders first, so that what is said of an inner one holds. Bubblewrap would make parents for root alone.
  const parentsOf = (at: string): string[] =>
    [...at.matchAll(/(?<=.)\//g)].flatMap(({ index }) => ["--dir", at.slice(0, index)]);
  return [
    ...links.flatMap((link) => ["--symlink", readlinkSync(link), link]),
    ...steps.sort((a, b) => a.at.length - b.at.length).flatMap(({ at, args }) => [...parentsOf(at), ...args]),
  ];
}

/** No limit on processes binds root, so root's programs run as a user that owns nothing. */
function userOptions(): { options: string[]; prefix: string[] } {
  if (process.getuid?.() !== 0) return { options: ["--unshare-user", "--disable-userns"], prefix: [] };
  const user = SPARE_USERS.first + (usersTaken++ % SPARE_USERS.count);
  return {
    options: ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
    prefix: ["setpriv", `--reuid=${user}`, `--regid=${user}`, "--clear-groups", "--inh-caps=-all", "--"],
  };
}

/** The command line that runs `command` in isolation. */
export function isolated(command: string[], enclosure: Enclosure): string[] {
  const { memoryMegabytes, threads, diskMegabytes, openFiles } = NATIVE_LIMITS;
  const { options, prefix } = userOptions();
  const disk = (at: string, megabytes: number): string[] => [
    "--perms",
    "1777",
    "--size",
    String(megabytes * MEGABYTE),
    "--tmpfs",
    at,
  ];
  const env = { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: ISOLATED_ROOT, LANG: "C.UTF-8" };
  return [
    ["bwrap", "--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", ...options],
    ["--die-with-parent", "--new-session", "--hostname", "localhost", "--clearenv"],
    Object.entries(env).flatMap((pair) => ["--setenv", ...pair]),
    ["--proc", "/proc", "--dev", "/dev", ...disk("/dev/shm", 16), ...disk("/tmp", diskMegabytes)],
    mounts(enclosure),
    enclosure.agent ? ["--dir", "/warren", "--ro-bind", enclosure.agent, ISOLATED_AGENT] : [],
    ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--", ...prefix],
    ["prlimit", `--nproc=${threads}`, `--nofile=${openFiles}`, "--core=0", `--fsize=${diskMegabytes * MEGABYTE}`],
    // Threads reserve more than they use, so this only stops a leap between two looks at the memory in use.
    [`--data=${2 * memoryMegabytes * MEGABYTE}`, "--", ...command],
  ].flat();
}

/** Why programs cannot be isolated on this computer, if they cannot. */
export function whyNoIsolation(): string | undefined {
  if (process.platform !== "linux") return "that takes bubblewrap, which runs only on Linux";
  const [command, ...args] = isolated(["true"], { reads: [], secrets: [] });
  const { error, status, stderr } = spawnSync(command!, args, { encoding: "utf8" });
  if (error) return "bubblewrap is not installed. On Debian or Ubuntu: sudo apt install bubblewrap";
  if (status === 0) return undefined;
  return `bubblewrap 0.8 or later must be allowed to make namespaces, and here it said: ${stderr.trim()}`;
}

/** What the processes inside a bubblewrap hold, seen from outside it, where they cannot interfere. */
export function megabytesUsed(bubblewrap: number): number {
  const read = (file: string): string => {
    try {
      return readFileSync(file, "utf8");
    } catch {
      return "";
    }
  };
  const first = read(`/proc/${bubblewrap}/task/${bubblewrap}/children`).trim();
  const inside = `/proc/${first}/root/proc`;
  if (!first || !existsSync(inside)) return 0;
  const sizes = readdirSync(inside)
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => [...read(`${inside}/${pid}/status`).matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm)]);
  return sizes.reduce((sum, [, kilobytes]) => sum + Number(kilobytes), 0) / 1024;
}
