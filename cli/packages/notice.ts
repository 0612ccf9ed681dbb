import { decodeText } from "../../sandbox/bytes/text";

export interface Notice {
  name: string;
  license: string;
  text: string;
}

export const LICENSE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;

const RULE = "=".repeat(80);

export function describeNotices(introduction: string, notices: Notice[]): string {
  return [
    introduction,
    notices.map(({ name, license }) => `- ${name} (${license})`).join("\n"),
    ...notices.map(({ name, text }) => `${RULE}\n${name}\n${RULE}\n\n${text.trim()}`),
  ].join("\n\n");
}

/** `files` are a package's licence files. One that has none is credited as far as its metadata goes. */
export function noticeOf(
  name: string,
  license: string | undefined,
  author: string | undefined,
  files: Uint8Array[],
): Notice {
  const credit = `By ${author ?? "its authors"}. The package holds no licence file, and names ${license ? `its licence as ${license}` : "no licence"}.`;
  const text = files.map((file) => decodeText(file).trim()).join("\n\n");
  return { name, license: license ?? "see below", text: text || credit };
}

/** A field of a wheel's METADATA, each time that it occurs. */
export function metadataField(metadata: string, name: string): string[] {
  const [head = ""] = metadata.split(/\r?\n\r?\n/, 1);
  return [...head.matchAll(new RegExp(`^${name}: (.*)`, "gm"))].map(([, value]) => value!.trim());
}

/** One notice for each `.dist-info` folder among the files. */
export function wheelNotices(files: Record<string, Uint8Array>): Notice[] {
  const paths = Object.keys(files);
  return paths
    .filter((path) => /^[^/]+\.dist-info\/METADATA$/.test(path))
    .map((path) => {
      const folder = path.replace(/METADATA$/, "");
      const field = (name: string): string | undefined => metadataField(decodeText(files[path]!), name)[0];
      const isLicense = (file: string): boolean =>
        file.startsWith(`${folder}licenses/`) ||
        (file.startsWith(folder) && LICENSE_FILE.test(file.slice(folder.length)));
      const texts = paths.filter(isLicense).map((file) => files[file]!);
      const license = field("License-Expression") ?? field("License")?.slice(0, 60);
      return noticeOf(`${field("Name")} ${field("Version")}`, license, field("Author(?:-email)?"), texts);
    });
}
