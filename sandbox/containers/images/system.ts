export const BUSYBOX = ["nc", "wget"];
const SLIM_DEBIAN = ["apt", "apt-get", "bash"];

/** The commands that the operating system of an image brings, as its tag tells. */
export function systemCommands(tag: string): string[] {
  if (tag.includes("alpine")) return ["apk", ...BUSYBOX];
  return tag.includes("slim") ? SLIM_DEBIAN : [...SLIM_DEBIAN, "curl", "wget"];
}
