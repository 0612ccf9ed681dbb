import type { Call } from "../call";
import type { Options } from "../options";
import { splitOnce } from "../../text/split-once";
import { ToolError } from "../../shell/tool-error";
import {
  hostNetworkPorts,
  ONLY_RABBITMQ,
  parseMount,
  parsePorts,
  rabbitImage,
  type ContainerSpec,
  type Image,
  type Mount,
} from "../../containers/container-spec";
import { attach } from "./views";

const SPEC = `d,detach name= p,publish= P,publish-all e,env= env-file= v,volume= mount= h,hostname= rm i,interactive t,tty
  network,net= restart= platform= pull= m,memory= cpus= u,user= l,label= ulimit= init`;
const DOCKER_FAILED = 125;
const ADJECTIVES = ["brave", "eager", "gifted", "jolly", "keen", "lucid", "nifty", "quirky"];
const SURNAMES = ["curie", "darwin", "euler", "hopper", "kepler", "lovelace", "noether", "turing"];

export function findImage(call: Call, name: string): Image {
  const { images } = call.machine.server.docker;
  const image = images.get(name) ?? images.get(name.replace(/:latest$/, "")) ?? rabbitImage(name);
  if (!image) throw new ToolError(`Unable to find image '${name}' locally\n${ONLY_RABBITMQ}.`);
  return image;
}

/** Unlike Compose, `docker run` takes each line of an env file as it stands, quotes included. */
function environmentOf(call: Call, options: Options): Record<string, string> {
  const fromFiles = options.values("env-file").flatMap((file) => {
    const text = call.readText(file);
    if (text === undefined) throw new ToolError(`open ${file}: no such file or directory`);
    return text.split("\n").flatMap((raw, index) => {
      const line = raw.trimStart();
      if (!line || line.startsWith("#")) return [];
      if (/^[^=]*\s/.test(line))
        throw new ToolError(`invalid env file (${file}): line ${index + 1}: the name contains whitespaces`);
      return line;
    });
  });
  const pairs = [...fromFiles, ...options.values("e")].map((pair) => splitOnce(pair, "="));
  return Object.fromEntries(pairs.map(([name, value]) => [name, value ?? call.scope.get(name) ?? ""]));
}

function mountsOf(call: Call, options: Options): Mount[] {
  const long = options.values("mount").map((text) => {
    const fields = new Map(text.split(",").map((field) => splitOnce(field, "=")));
    const target = fields.get("target") ?? fields.get("destination") ?? fields.get("dst");
    return [fields.get("source") ?? fields.get("src"), target].filter(Boolean).join(":");
  });
  return [...options.values("v"), ...long].map((text) => parseMount(text, (path) => call.path(path)));
}

function specOf(call: Call, options: Options): ContainerSpec {
  const [image, command] = options.operands;
  if (!image) throw new ToolError("'docker run' requires at least 1 argument");
  if (command !== undefined && command !== "rabbitmq-server") {
    findImage(call, image);
    throw new ToolError(
      `'${command}' comes after the image, so it would run in place of RabbitMQ. Put options before the image.`,
    );
  }
  const ports = [...options.values("p"), ...(options.has("P") ? ["5672", "15672"] : [])].flatMap((text) => {
    const mappings = parsePorts(text);
    if (!mappings) throw new ToolError(`invalid port "${text}". Write it as 5672:5672, this machine's port first.`);
    return mappings;
  });
  const { size } = call.machine.server.docker.containers;
  return {
    name: options.value("name") ?? `${ADJECTIVES[size % 8]}_${SURNAMES[(size + Math.floor(size / 8)) % 8]}`,
    hostname: options.value("h"),
    image: findImage(call, image),
    env: environmentOf(call, options),
    ports: options.value("network") === "host" ? hostNetworkPorts() : ports,
    mounts: mountsOf(call, options),
    removeWhenStopped: options.has("rm"),
  };
}

export async function run(call: Call): Promise<number | void> {
  const { docker } = call.machine.server;
  const options = call.options(SPEC, { stopAtOperand: true });
  let container;
  try {
    container = docker.create(call, specOf(call, options));
    docker.start(call, container);
  } catch (error) {
    if (container?.spec.removeWhenStopped) docker.remove(call, container);
    throw error instanceof ToolError ? new ToolError(`docker: ${error.message}`, DOCKER_FAILED) : error;
  }
  if (options.has("d")) return call.print(`${container.id}\n`);
  return attach(call, container, "", () => docker.stop(call, container));
}
