// How a container's files relate to the learner's project.

import { join, relative } from "pathe";
import type { FileSystem } from "../kernel/file-system";
import { PROJECT_DIR } from "../kernel/protocol";
import type { ContainerSpec } from "./container-spec";

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** For a path in the container, the project file that is mounted there or was copied there. */
export function projectFilesOf({ mounts, image }: ContainerSpec): (path: string) => string | undefined {
  const bound = mounts.filter(({ type }) => type === "bind").toSorted((a, b) => b.target.length - a.target.length);
  const known = new Map<string, string | undefined>();
  function find(path: string): string | undefined {
    const mount = bound.find(({ target }) => isWithin(path, target));
    const origin = mount
      ? join(mount.source!, relative(mount.target, path))
      : image.sources.findLast(({ target }) => target === path)?.path;
    return origin && isWithin(origin, PROJECT_DIR) ? relative(PROJECT_DIR, origin) : undefined;
  }
  // It is asked for every write to a socket.
  return (path) => (known.has(path) ? known : known.set(path, find(path))).get(path);
}

/** The project files that have changed since the image was built. One that is also mounted is as fresh as can be. */
export function staleFiles({ mounts, image }: ContainerSpec, files: FileSystem): string[] {
  const changed = image.sources.filter(({ path, data }) => {
    const now = files.read(path);
    if (mounts.some(({ type, source }) => type === "bind" && isWithin(path, source!))) return false;
    return now?.length !== data.length || now.some((byte, index) => byte !== data[index]);
  });
  return [...new Set(changed.map(({ path }) => relative(PROJECT_DIR, path)))];
}
