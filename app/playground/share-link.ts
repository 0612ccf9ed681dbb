// A link holds the whole playground after its `#`, which a browser sends to no server.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { z } from "zod";
import { fromBase64Url, toBase64Url } from "../../sandbox/bytes/base64";
import { LANGUAGES } from "../../sandbox/languages/languages";
import { MAX_NODES } from "../../sandbox/lesson/broker-setup";
import { filesSchema } from "../../sandbox/lesson/work-file";
import { fileNameProblem } from "../work/file-names";

export const LINK_LIMITS = { characters: 32_000, bytes: 500_000, files: 100 };

const sharedSchema = z.object({
  language: z.enum(LANGUAGES),
  files: filesSchema,
  /** Absent for a single node. */
  nodes: z.int().min(1).max(MAX_NODES).optional(),
});
export type Shared = z.infer<typeof sharedSchema>;

const FRAGMENT = /^#share=(\d+)\.([\w-]*)/;
/** A page that knows only the first version would open a cluster's link on one node, without a word. */
const VERSIONS = { oneNode: "1", cluster: "2" };
const DAMAGED = "This link is cut short or damaged. Ask for it again, and copy all of it.";

export function isShareFragment(fragment: string): boolean {
  return fragment.startsWith("#share=");
}

/** Throws an error whose message is meant for the student. */
export function toFragment({ nodes = 1, ...shared }: Shared): string {
  const version = nodes === 1 ? VERSIONS.oneNode : VERSIONS.cluster;
  const bytes = strToU8(JSON.stringify(nodes === 1 ? shared : { ...shared, nodes }));
  if (bytes.length <= LINK_LIMITS.bytes && Object.keys(shared.files).length <= LINK_LIMITS.files) {
    const fragment = `#share=${version}.${toBase64Url(deflateSync(bytes, { level: 9 }))}`;
    if (fragment.length <= LINK_LIMITS.characters) return fragment;
  }
  throw new Error("This playground is too large for a link. Delete logs and data files, or download it as a project.");
}

/** Throws an error whose message is meant for the reader. */
export function fromFragment(fragment: string): Shared {
  const [, version, data] = FRAGMENT.exec(fragment) ?? [];
  if (data === undefined) throw new Error(DAMAGED);
  if (!Object.values(VERSIONS).includes(version!))
    throw new Error("Another version of Warren made this link. Reload the page, or ask for a new link.");
  if (data.length > LINK_LIMITS.characters) throw new Error("This link is longer than any that Share makes.");
  try {
    const bytes = inflateSync(fromBase64Url(data), { out: new Uint8Array(LINK_LIMITS.bytes) });
    const shared = sharedSchema.parse(JSON.parse(strFromU8(bytes)));
    const paths = Object.keys(shared.files);
    const isUnusable = (path: string, index: number): unknown => fileNameProblem(path, paths.slice(0, index));
    if (paths.length <= LINK_LIMITS.files && !paths.some(isUnusable)) return shared;
  } catch {
    // Every kind of damage has the same remedy.
  }
  throw new Error(DAMAGED);
}
