import { unzipSync } from "fflate";
import { decodeText } from "../../sandbox/bytes/text";
import type { Bundled } from "./registry";

export const PYTHON_BUNDLE_FORMAT = "0";

/** The lines of each section of `entry_points.txt`, by the section's name. */
function entryPoints(text: string): Map<string, string[]> {
  const sections = text.split(/^\[/m).slice(1);
  return new Map(sections.map((section) => [section.slice(0, section.indexOf("]")), section.match(/^.+=.+$/gm) ?? []]));
}

export async function bundleWheel(_fileName: string, wheel: Uint8Array): Promise<Omit<Bundled, "notice">> {
  const files = unzipSync(wheel);
  const paths = Object.keys(files);
  const listing = paths.find((path) => path.endsWith(".dist-info/entry_points.txt"));
  const groups = entryPoints(listing ? decodeText(files[listing]!) : "");
  const commands = (groups.get("console_scripts") ?? []).map((line) => line.split("=").map((part) => part.trim()));
  return {
    bytes: wheel,
    modules: [...new Set(paths.flatMap((path) => /^(\w+)(\/|\.py$|\..*so$)/.exec(path)?.[1] ?? []))],
    commands: Object.fromEntries(commands) as Record<string, string>,
    plugins: [...groups.keys()].filter((group) => !group.endsWith("_scripts")),
  };
}
