import type { Call } from "../call";
import { ToolError } from "../../shell/tool-error";
import { ONLY_RABBITMQ, rabbitImage, type Image } from "../../containers/container-spec";
import { interpolate, parseEnvFile } from "../../containers/env-file";

const WITHOUT_EFFECT =
  "ADD CMD COPY ENTRYPOINT EXPOSE HEALTHCHECK LABEL MAINTAINER RUN SHELL STOPSIGNAL USER VOLUME WORKDIR";
const HARMLESS = ["EXPOSE", "HEALTHCHECK", "LABEL", "MAINTAINER", "VOLUME", "WORKDIR"];

export class OtherImageError extends ToolError {}

interface Instruction {
  line: number;
  keyword: string;
  rest: string;
}

function instructionsOf(text: string): Instruction[] {
  const instructions: Instruction[] = [];
  let continues = false;
  for (const [index, line] of text
    .split("\n")
    .map((line) => line.trim())
    .entries()) {
    if (!line || line.startsWith("#")) continue;
    const content = line.replace(/\\$/, "").trim();
    const [keyword = ""] = content.split(/\s/);
    if (continues) instructions.at(-1)!.rest += ` ${content}`;
    else instructions.push({ line: index + 1, keyword: keyword.toUpperCase(), rest: content.slice(keyword.length) });
    continues = line.endsWith("\\");
  }
  return instructions.map((instruction) => ({ ...instruction, rest: instruction.rest.trim() }));
}

/** Builds a Dockerfile that is `FROM rabbitmq`. Steps that would need a real container get a warning. */
export function buildImage(call: Call, name: string, file: string): Image {
  const text = call.readText(file);
  if (text === undefined) throw new ToolError(`failed to read dockerfile: open ${file}: no such file or directory`);
  const values: Record<string, string> = {};
  const variables = { get: (key: string) => values[key], missing: () => {} };
  let image: Image | undefined;
  for (const { line, keyword, rest } of instructionsOf(text)) {
    const place = `${file}:${line}`;
    if (keyword === "FROM") {
      const base = interpolate(rest.split(/\s+/).find((word) => !word.startsWith("--")) ?? "", variables, place);
      image = rabbitImage(base);
      if (!image) throw new OtherImageError(`${place}: cannot build from ${base}: ${ONLY_RABBITMQ}.`);
    } else if (keyword === "ARG" || keyword === "ENV") {
      const pairs = /^\w+\s/.test(rest)
        ? [rest.replace(/\s+/, "=")]
        : (rest.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g) ?? []);
      const entries = Object.fromEntries(parseEnvFile(pairs.join("\n"), place, variables));
      Object.assign(values, entries);
      if (keyword === "ENV" && image) Object.assign(image.env, entries);
    } else if (!WITHOUT_EFFECT.split(" ").includes(keyword)) {
      throw new ToolError(`${place}: dockerfile parse error: unknown instruction: ${keyword}`);
    } else if (image && keyword === "RUN" && /rabbitmq-plugins\b.*\benable\b.*\brabbitmq_management\b/.test(rest)) {
      image.management = true;
    } else if (!HARMLESS.includes(keyword)) {
      call.warn(`${place}: ${keyword} has no effect, because Docker is simulated here`);
    }
  }
  if (!image) throw new ToolError(`${file}: there is no FROM line. Start with: FROM rabbitmq:4-management`);
  image.name = name;
  call.machine.server.docker.images.set(name, image);
  return image;
}
