import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { basename, join, relative, resolve } from "pathe";
import { encodeText } from "../../bytes/text";
import { NetworkStack } from "../../kernel/network-stack";
import { NO_INPUT, TextCapture } from "../../kernel/streams";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import { interpolate } from "../env-file";
import { NotSimulated } from "../errors";
import { Guest } from "../guest";
import { parseDuration } from "../syntax";
import { download } from "../downloads";
import type { Build } from "./build";
import { BuildContext } from "./build-context";
import { expand, hereDocument, jsonWords, wordsOf, type Instruction, type Stage } from "./dockerfile";
import type { Image, ImageConfig, ImageSource } from "./image";

const LINES_OF_A_FAILED_STEP = 20;
const FLAGS: Record<string, string[]> = {
  COPY: ["from", "chown", "chmod", "link"],
  ADD: ["chown", "chmod", "link"],
  RUN: ["mount", "network", "security"],
  HEALTHCHECK: ["interval", "timeout", "start-period", "start-interval", "retries"],
};

const namesFolder = (target: string): boolean => /(^|\/)\.?$/.test(target);

/** Carries out the instructions of one stage of a Dockerfile. */
export class StageBuilder {
  private readonly config: ImageConfig;
  private readonly guest: Guest;
  private readonly args: Record<string, string> = {};
  private readonly sources: ImageSource[];
  private readonly fingerprint = sha256.create();
  private hasOwnCommand = false;

  constructor(
    private readonly build: Build,
    private readonly stage: Stage,
    private readonly base: Image,
  ) {
    const { engine, client } = build;
    this.config = { ...base.config, env: { ...base.config.env } };
    this.sources = [...base.sources];
    const network = new NetworkStack(engine.kernel.network, "buildkitsandbox");
    this.guest = new Guest(engine, base, network, (text) => client.warn(`    ${text}`));
    this.fingerprint.update(encodeText(base.id));
  }

  async run(): Promise<Image> {
    const { from, steps } = this.stage;
    for (const [index, step] of [from, ...steps].entries()) {
      const title = `${step.keyword} ${step.rest.split("\n")[0]!.replace(/\s+/g, " ")}`;
      this.build.client.warn(` => [${this.build.request.name} ${index + 1}/${steps.length + 1}] ${title}`);
      this.fingerprint.update(encodeText(JSON.stringify([step.keyword, step.rest, [...step.flags], this.values])));
      if (step !== from) await this.carryOut(step);
    }
    const { files, packages } = this.guest.host;
    const id = bytesToHex(this.fingerprint.update(encodeText(JSON.stringify(this.config))).digest());
    return {
      ...this.base,
      id,
      config: this.config,
      commands: this.guest.commands,
      files,
      packages,
      sources: this.sources,
    };
  }

  private get values(): Record<string, string> {
    return { ...this.args, ...this.config.env };
  }

  private async carryOut(step: Instruction): Promise<void> {
    const { config, build } = this;
    const { keyword, place, rest, flags } = step;
    const flag = [...flags.keys()].find((name) => !FLAGS[keyword]?.includes(name));
    if (flag) throw new NotSimulated(`${keyword} --${flag}`, `${place}: the simulated ${keyword} has no --${flag}.`);
    const words = (): string[] => wordsOf(step, this.values);
    switch (keyword) {
      case "RUN":
        return this.runCommand(step);
      case "COPY":
      case "ADD":
        return this.copy(step);
      case "ARG":
        for (const [name, fallback] of words().map((word) => splitOnce(word, "="))) {
          const value = build.request.args[name] ?? fallback ?? build.args[name];
          if (value !== undefined) this.args[name] = value;
        }
        return;
      case "ENV":
        return void Object.assign(config.env, this.variablesOf(step));
      case "WORKDIR":
        config.workdir = resolve(config.workdir, expand(rest, this.values, place));
        return this.guest.host.files.apply({ op: "mkdir", path: config.workdir });
      case "CMD":
        this.hasOwnCommand = true;
        return void (config.command = this.commandOf(rest));
      case "ENTRYPOINT":
        if (!this.hasOwnCommand) config.command = [];
        return void (config.entrypoint = this.commandOf(rest));
      case "SHELL":
        if (!jsonWords(rest)) throw new ToolError(`${place}: SHELL requires the arguments to be in JSON form`);
        return void (config.shell = this.commandOf(rest));
      case "EXPOSE":
        return void (config.exposed = [
          ...config.exposed,
          ...words()
            .map((word) => parseInt(word))
            .filter(Boolean),
        ]);
      case "VOLUME":
        return void (config.volumes = [...config.volumes, ...words().map((path) => resolve("/", path))]);
      case "STOPSIGNAL":
        return void (config.stopSignal = words()[0]);
      case "HEALTHCHECK":
        return this.setHealthcheck(step);
      case "ONBUILD":
        throw new NotSimulated("ONBUILD", `${place}: the simulated Docker does not have ONBUILD.`);
      case "USER":
        if (!/^(root|0)\b/.test(rest)) this.guest.notify("There is one user here, who may read and write every file.");
    }
  }

  private commandOf(text: string): string[] {
    return jsonWords(text) ?? [...this.config.shell, text];
  }

  private variablesOf(step: Instruction): Record<string, string> {
    const [, name, value] = /^([^\s=]+)\s+(.*)/.exec(step.rest) ?? [];
    if (name) return { [name]: expand(value!, this.values, step.place) };
    const pairs = wordsOf(step, this.values).map((word) => splitOnce(word, "="));
    const bare = pairs.find((pair) => pair[1] === undefined);
    if (bare) throw new ToolError(`${step.place}: can't find = in "${bare[0]}". Must be of the form: name=value`);
    return Object.fromEntries(pairs as [string, string][]);
  }

  private setHealthcheck({ flags, rest, place }: Instruction): void {
    const [, line] = /^CMD\s+(.+)/is.exec(rest) ?? [];
    if (!line && rest.toUpperCase() !== "NONE") throw new ToolError(`${place}: HEALTHCHECK needs CMD or NONE`);
    const [intervalMs, timeoutMs, startPeriodMs, startIntervalMs] = FLAGS.HEALTHCHECK!.slice(0, -1).map((name) => {
      const duration = parseDuration(flags.get(name) ?? "0");
      if (duration === undefined)
        throw new ToolError(`${place}: --${name} needs a duration with its unit, such as 10s`);
      return duration;
    });
    const words = line && jsonWords(line);
    const test = words ? ["CMD", ...words] : line ? ["CMD-SHELL", line] : ["NONE"];
    const retries = Number(flags.get("retries"));
    this.config.healthcheck = { test, intervalMs, timeoutMs, startPeriodMs, startIntervalMs, retries };
  }

  private async runCommand(step: Instruction): Promise<void> {
    const script = hereDocument(step.rest);
    const command = this.commandOf(script && !script.after ? script.text : step.rest);
    const borrowed = await this.lendMounts(step);
    const output = new TextCapture();
    const stdio = { stdin: NO_INPUT, stdout: output, stderr: output };
    const { guest } = this;
    const job = guest.start(command, { cwd: this.config.workdir, env: { HOME: "/root", ...this.values }, stdio });
    const status = await this.build.client.task.supervise(job);
    guest.killAll();
    for (const path of borrowed) guest.host.files.apply({ op: "remove", path });
    if (status === 0) return;
    const lastLines = output.text.trimEnd().split("\n").slice(-LINES_OF_A_FAILED_STEP).join("\n");
    const message = `${lastLines}\n${step.place}: failed to solve: process "${command.join(" ")}" did not complete successfully: exit code: ${status}`;
    throw guest.lacked ? new NotSimulated(guest.lacked, message) : new ToolError(message);
  }

  /** `--mount=type=bind` shows files for one step. Gives the paths to take away after it. */
  private async lendMounts({ mounts, place }: Instruction): Promise<string[]> {
    const lent: string[] = [];
    for (const mount of mounts) {
      const fields = new Map(
        expand(mount, this.values, place)
          .split(",")
          .map((field) => splitOnce(field, "=")),
      );
      const type = fields.get("type") ?? "bind";
      if (type === "cache" || type === "tmpfs") continue;
      if (type !== "bind")
        throw new NotSimulated(`RUN --mount=type=${type}`, `${place}: a ${type} mount is not simulated.`);
      const target = resolve(this.config.workdir, fields.get("target") ?? fields.get("dst") ?? ".");
      const before = new Set(this.guest.host.files.filesBelow("/"));
      await this.copyPaths([fields.get("source") ?? fields.get("src") ?? "."], target, fields.get("from"), place);
      lent.push(...this.guest.host.files.filesBelow("/").filter((path) => !before.has(path)));
    }
    return lent;
  }

  private async copy(step: Instruction): Promise<void> {
    const { place, keyword } = step;
    const inline = hereDocument(step.rest);
    if (inline) {
      const variables = { get: (name: string) => this.values[name], missing() {} };
      const data = encodeText(
        inline.quoted ? inline.text : interpolate(inline.text.replaceAll("\\$", "$$$$"), variables, place),
      );
      return this.guest.host.files.apply({ op: "write", path: resolve(this.config.workdir, inline.after), data });
    }
    const patterns = wordsOf(step, this.values);
    const target = patterns.pop()!;
    if (patterns.length === 0) throw new ToolError(`${place}: ${keyword} requires at least two arguments`);
    const data = keyword === "ADD" && patterns.length === 1 && download(this.guest, patterns[0]!);
    if (data) {
      const name = namesFolder(target) ? join(target, basename(patterns[0]!)) : target;
      return this.guest.host.files.apply({ op: "write", path: resolve(this.config.workdir, name), data });
    }
    const special = keyword === "ADD" && patterns.find((one) => /^(\w+:\/\/|git@)|\.(tar(\.\w+)?|tgz)$/.test(one));
    if (special)
      throw new NotSimulated(`ADD ${special}`, `${place}: the simulated ADD neither downloads nor unpacks ${special}.`);
    const from = step.flags.get("from");
    await this.copyPaths(patterns, target, from && expand(from, this.values, place), place);
  }

  private async copyPaths(patterns: string[], target: string, from: string | undefined, place: string): Promise<void> {
    const { files, packages } = this.guest.host;
    const image = from === undefined ? undefined : await this.build.imageNamed(from, this.stage);
    const context = image ? new BuildContext(image.files, "/") : this.build.context;
    const destination = resolve(this.config.workdir, target);
    if (image) this.sources.push(...image.sources);
    this.fingerprint.update(encodeText(image?.id ?? ""));
    for (const pattern of patterns) {
      const found = context.find(pattern);
      // Installed packages are no files here, so any folder of another stage may be the one that holds them.
      const mayHoldPackages = image?.packages.list().length && !found.some((path) => context.files.isFile(path));
      if (mayHoldPackages) packages.addAllOf(image.packages);
      else if (found.length === 0 && !/[*?]/.test(pattern)) {
        throw new ToolError(
          `${place}: failed to solve: failed to compute cache key: "${resolve("/", pattern)}": not found`,
        );
      }
      const intoFolder = namesFolder(target) || files.isFolder(destination) || patterns.length + found.length > 2;
      for (const path of found) {
        const top = context.files.isFile(path) && intoFolder ? join(destination, basename(path)) : destination;
        for (const each of [path, ...context.below(path)])
          this.copyEntry(context, each, join(top, relative(path, each)));
      }
    }
  }

  private copyEntry(context: BuildContext, path: string, destination: string): void {
    const { files } = this.guest.host;
    const inode = context.files.find(path, false)!;
    if (inode.kind === "folder") return files.apply({ op: "mkdir", path: destination });
    files.copyFrom(context.files, path, destination);
    this.fingerprint.update(encodeText(`${destination}\0`)).update(inode.data);
    if (context === this.build.context && inode.kind === "file")
      this.sources.push({ path, data: inode.data.slice(), target: destination });
    const earlier = context !== this.build.context && this.sources.find(({ target }) => target === path);
    if (earlier) this.sources.push({ ...earlier, target: destination });
  }
}
