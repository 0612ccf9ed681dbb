// The public images that are simulated.

import { encodeText } from "../../bytes/text";
import type { Kernel } from "../../kernel/kernel";
import { descriptorOf, LANGUAGES } from "../../languages/languages";
import { daemonError, NotSimulated } from "../errors";
import { haproxyImage } from "../haproxy/image";
import { rabbitmqImage } from "../rabbitmq/image";
import type { Image, ImageConfig, ImageKind } from "./image";
import { BUSYBOX, systemCommands } from "./system";

const FOLDERS = [
  "/bin",
  "/etc",
  "/home",
  "/opt",
  "/root",
  "/run",
  "/tmp",
  "/usr/bin",
  "/usr/local/bin",
  "/usr/src",
  "/var/log",
];
const REFERENCE =
  /^(?:(?:docker\.io\/)?(?:library\/)?|public\.ecr\.aws\/docker\/library\/)([^:@/]+)(?::([^@]*))?(?:@sha256:\w+)?$/;

const languageImages = LANGUAGES.map(descriptorOf).map(({ image, runtimeName }): ImageKind => ({
  name: image.name,
  edition(tag) {
    const asked = /^[\d.]+/.exec(tag)?.[0] ?? image.version;
    const isSame = `${asked}.`.startsWith(`${image.version}.`) || image.version.startsWith(`${asked}.`);
    return {
      config: { command: [image.commands[0]!], env: { [image.versionVariable]: isSame ? image.version : asked } },
      commands: [...image.commands, ...systemCommands(tag)],
      packages: image.systemData,
      notice: isSame ? undefined : `${runtimeName} ${image.version} runs here in place of ${image.name}:${tag}.`,
    };
  },
}));

const IMAGE_KINDS: ImageKind[] = [
  rabbitmqImage,
  haproxyImage,
  ...languageImages,
  { name: "alpine", edition: () => ({ config: { command: ["/bin/sh"] }, commands: systemCommands("alpine") }) },
  { name: "busybox", edition: () => ({ config: { command: ["sh"] }, commands: BUSYBOX }) },
];

export const IMAGES_HERE = `Docker is simulated here, and has only the images ${IMAGE_KINDS.map(({ name }) => name).join(", ")}, and what is built from them`;

/** Makes a public image. Throws for one that is not simulated, and for a tag that does not exist. */
export function pullImage(kernel: Kernel, name: string): Image {
  const [, repository, tag = "latest"] = REFERENCE.exec(name) ?? [];
  const kind = IMAGE_KINDS.find((one) => one.name === repository);
  if (!kind) throw new NotSimulated(`the image ${name}`, `The image ${name} cannot run. ${IMAGES_HERE}.`);
  const edition = kind.edition(tag);
  if (!edition) {
    const hint = kind.usualTag ? `\nThe usual tag is ${kind.name}:${kind.usualTag}.` : "";
    throw daemonError(`manifest for ${name} not found: manifest unknown${hint}`);
  }
  const files = kernel.newFileSystem();
  for (const path of [...FOLDERS, ...(edition.config.volumes ?? [])]) files.apply({ op: "mkdir", path });
  for (const [path, text] of Object.entries(edition.files ?? {}))
    files.apply({ op: "write", path, data: encodeText(text) });
  const packages = kernel.host.packages.emptied();
  for (const each of packages.available) if (edition.packages?.includes(each.name)) packages.addIfAbsent(each);
  const config: ImageConfig = {
    workdir: "/",
    entrypoint: [],
    command: [],
    shell: ["/bin/sh", "-c"],
    exposed: [],
    volumes: [],
    ...edition.config,
    env: { PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", ...edition.config.env },
  };
  return {
    id: `${kind.name}:${tag}`,
    name,
    base: { kind, tag, notice: edition.notice },
    config,
    commands: new Set(edition.commands),
    files,
    packages,
    sources: [],
  };
}
