import { join } from "pathe";
import { encodeText } from "../bytes/text";
import { FileError, type FileSystem } from "../kernel/file-system";
import type { Kernel } from "../kernel/kernel";
import { descriptorOf, LANGUAGES } from "../languages/languages";
import type { Container } from "./container";
import type { Mount } from "./container-spec";
import { daemonError } from "./errors";

const MAX_VOLUMES = 100;

/** Named volumes, and all that is mounted into containers. */
export class Volumes {
  readonly named = new Map<string, FileSystem>();
  /** By target. */
  private readonly anonymous = new WeakMap<Container, Map<string, FileSystem>>();

  constructor(private readonly kernel: Kernel) {}

  ensure(name: string): FileSystem {
    if (!this.named.has(name)) {
      if (this.named.size >= MAX_VOLUMES) throw daemonError(`there are ${MAX_VOLUMES} volumes already`);
      this.named.set(name, this.kernel.newFileSystem());
    }
    return this.named.get(name)!;
  }

  /** A container that replaces another takes over its anonymous volumes. */
  mountAll(container: Container, predecessor?: Container): void {
    const { image, mounts } = container.spec;
    const ofImage = image.config.volumes.map((target): Mount => ({ type: "volume", target }));
    const byTarget = new Map([...ofImage, ...mounts].map((mount) => [join(mount.target, "."), mount]));
    this.anonymous.set(container, new Map(predecessor && this.anonymous.get(predecessor)));
    // What lies deeper is mounted later, and so on top.
    for (const [target, mount] of [...byTarget].toSorted(([a], [b]) => a.length - b.length)) {
      if (!target.startsWith("/")) throw daemonError(`invalid mount path: '${target}' mount path must be absolute`);
      try {
        const [files, path] = this.sourceOf(container, { ...mount, target });
        container.guest.host.files.mount(target, files, path, { readOnly: mount.readOnly });
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        const question = /^E(ISDIR|NOTDIR)$/.test(error.code)
          ? ": Are you trying to mount a directory onto a file (or vice-versa)? Check if the specified host path exists and is the expected type"
          : "";
        throw daemonError(`error mounting "${mount.source}" to rootfs at "${target}": ${error.message}${question}`);
      }
    }
  }

  private sourceOf(container: Container, { type, source, target, mustExist }: Mount): [FileSystem, string] {
    if (type === "bind") return this.bound(container, source!, mustExist);
    if (type === "volume") {
      const own = this.anonymous.get(container)!;
      const files = source ? this.ensure(source) : (own.get(target) ?? this.kernel.newFileSystem());
      if (!source) own.set(target, files);
      const { files: ofImage } = container.spec.image;
      if (files.list("/").length === 0 && ofImage.isFolder(target)) files.copyFrom(ofImage, target, "/");
      return [files, "/"];
    }
    const files = this.kernel.newFileSystem();
    if (type === "tmpfs") return [files, "/"];
    files.apply({ op: "write", path: "/text", data: encodeText(source!) });
    return [files, "/text"];
  }

  private bound({ guest }: Container, path: string, mustExist = false): [FileSystem, string] {
    const { files, packages } = this.kernel.host;
    if (!files.find(path)) {
      if (mustExist)
        throw daemonError(`invalid mount config for type "bind": bind source path does not exist: ${path}`);
      files.apply({ op: "mkdir", path });
    }
    for (const { image, runtime } of LANGUAGES.map(descriptorOf)) {
      if (!image.localManifest || !files.isFile(join(path, image.localManifest))) continue;
      for (const each of packages.list(runtime)) guest.host.packages.addIfAbsent(each);
    }
    return [files, path];
  }
}
