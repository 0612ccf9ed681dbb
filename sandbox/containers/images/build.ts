import { relative, resolve } from "pathe";
import { ToolError } from "../../shell/tool-error";
import { splitOnce } from "../../text/split-once";
import type { Client, DockerEngine } from "../engine";
import { NotSimulated } from "../errors";
import { readText } from "../read-text";
import { BuildContext } from "./build-context";
import { expand, parseDockerfile, wordsOf, type Dockerfile, type Stage } from "./dockerfile";
import type { Image } from "./image";
import { StageBuilder } from "./stage-builder";

export interface BuildRequest {
  name: string;
  /** An absolute path. */
  context: string;
  /** A path from the context, or else the very text. */
  dockerfile: string | { text: string };
  target?: string;
  args: Record<string, string>;
}

/** One run of `docker build`. Like BuildKit, it builds only the stages that the last one needs. */
export class Build {
  /** From `--build-arg`, and from the `ARG` lines before the first stage. */
  readonly args: Record<string, string>;
  readonly context: BuildContext;
  private readonly dockerfile: Dockerfile;
  private readonly dockerfilePath: string | undefined;
  private readonly built = new Map<Stage, Image>();

  constructor(
    readonly engine: DockerEngine,
    readonly client: Client,
    readonly request: BuildRequest,
  ) {
    const { files } = engine.kernel.host;
    const { context, dockerfile } = request;
    if (!context.startsWith("/")) {
      throw new NotSimulated("the internet", `There is no internet here, so nothing can be built from ${context}.`);
    }
    if (!files.isFolder(context)) throw new ToolError(`unable to prepare context: path "${context}" not found`);
    this.dockerfilePath = typeof dockerfile === "string" ? this.findDockerfile(dockerfile) : undefined;
    const file = this.dockerfilePath ? relative(client.cwd, this.dockerfilePath) : "dockerfile_inline";
    const text = typeof dockerfile === "string" ? readText(files, this.dockerfilePath!, file) : dockerfile.text;
    if (text === undefined) throw new ToolError(`failed to read dockerfile: open ${file}: no such file or directory`);
    this.dockerfile = parseDockerfile(text, file);
    this.context = BuildContext.ofProject(files, context);
    this.args = {};
    for (const line of this.dockerfile.preamble) {
      for (const [name, value = ""] of wordsOf(line, this.args).map((word) => splitOnce(word, "="))) {
        this.args[name] = request.args[name] ?? value;
      }
    }
  }

  /** Gives the image, which the engine now knows by its name. */
  async run(): Promise<Image> {
    const { name, target } = this.request;
    const { stages } = this.dockerfile;
    const last = target === undefined ? stages.at(-1) : stages.find((stage) => stage.name === target.toLowerCase());
    if (!last) throw new ToolError(`failed to solve: target stage "${target}" could not be found`);
    const image = await this.imageOfStage(last);
    const data = this.dockerfilePath && this.context.files.read(this.dockerfilePath);
    const sources = [...image.sources, ...(data ? [{ path: this.dockerfilePath!, data: data.slice() }] : [])];
    return this.engine.images.tag({ ...image, sources }, name);
  }

  /** An earlier stage by its name or number, or else an image. */
  async imageNamed(name: string, from: Stage): Promise<Image> {
    const earlier = this.dockerfile.stages.slice(0, this.dockerfile.stages.indexOf(from));
    const stage = earlier.find((one, index) => one.name === name.toLowerCase() || String(index) === name);
    return stage ? this.imageOfStage(stage) : this.engine.images.get(name);
  }

  private async imageOfStage(stage: Stage): Promise<Image> {
    const known = this.built.get(stage);
    if (known) return known;
    const { rest, place } = stage.from;
    const base = await this.imageNamed(expand(rest.split(/\s/)[0]!, this.args, place), stage);
    const image = await new StageBuilder(this, stage, base).run();
    this.built.set(stage, image);
    return image;
  }

  private findDockerfile(name: string): string {
    const { files } = this.engine.kernel.host;
    const [usual, lowercase] = [name, name.replace(/Dockerfile$/, "dockerfile")].map((one) =>
      resolve(this.request.context, one),
    );
    return !files.isFile(usual!) && files.isFile(lowercase!) ? lowercase! : usual!;
  }
}
