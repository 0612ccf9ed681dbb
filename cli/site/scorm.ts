// A learning system unpacks a SCORM zip at an address that nobody knows beforehand. So the site is built under the
// placeholder base path, and each page works out the real one when it loads.

import { unzipSync, zipSync } from "fflate";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { CourseConfig } from "../../sandbox/lesson/schemas";
import { BASE_PATH_PLACEHOLDER } from "../../sandbox/lesson/site";
import type { Course } from "../course/course";
import { UserError } from "../user-error";
import { escapeMarkup, readTemplate } from "./shell";
import { siteFiles } from "./site-files";
import { MARKER_FILE } from "./write-site";

const BASE_PATH_GLOBAL = "self.warrenBasePath";
const LAUNCH_PAGE = "scorm.html";

function relocatableScript(script: string): string {
  return script
    .replaceAll(new RegExp(`"${BASE_PATH_PLACEHOLDER}([^"\\\\]*)"`, "g"), `(${BASE_PATH_GLOBAL}+"$1")`)
    .replaceAll(`\`${BASE_PATH_PLACEHOLDER}`, `\`\${${BASE_PATH_GLOBAL}}`);
}

function relocatablePage(html: string, address: string): string {
  const toRoot = path.posix.relative(path.posix.dirname(address), "/") || ".";
  const literal = JSON.stringify(html).replaceAll("<", "\\u003c");
  return `<!DOCTYPE html><meta charset="utf-8"><script>
${BASE_PATH_GLOBAL} = new URL("${toRoot}/", location.href).pathname.slice(0, -1);
// Once this page has loaded, writing replaces it whole.
onload = () => setTimeout(() => {
  document.write(${literal}.replaceAll("${BASE_PATH_PLACEHOLDER}", () => ${BASE_PATH_GLOBAL}));
  document.close();
});
</script>`;
}

function launchPage(title: string): string {
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<script src="scorm.js"></script>
<iframe src="index.html" title="${title}" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>
</html>`;
}

function manifest({ id, title }: CourseConfig, names: string[]): string {
  const files = names.map((name) => `<file href="${name.split("/").map(encodeURIComponent).join("/")}"/>`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="warren-${id}" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2" xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata><schema>ADL SCORM</schema><schemaversion>1.2</schemaversion></metadata>
  <organizations default="organization">
    <organization identifier="organization">
      <title>${escapeMarkup(title)}</title>
      <item identifier="item" identifierref="course"><title>${escapeMarkup(title)}</title></item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="course" type="webcontent" adlcp:scormtype="sco" href="${LAUNCH_PAGE}">
      ${files.join("\n      ")}
    </resource>
  </resources>
</manifest>
`;
}

export async function scormZip(course: Course): Promise<Buffer> {
  const entries: Record<string, Buffer> = {
    [LAUNCH_PAGE]: Buffer.from(launchPage(escapeMarkup(course.config.title))),
    "scorm.js": Buffer.from(readTemplate("scorm.js")),
  };
  for (const [address, bytes] of await siteFiles(course, BASE_PATH_PLACEHOLDER, "scorm")) {
    const name = address.slice(1);
    if (!bytes.includes(BASE_PATH_PLACEHOLDER)) entries[name] = bytes;
    else if (name.endsWith(".html")) entries[name] = Buffer.from(relocatablePage(bytes.toString(), address));
    else entries[name] = name.endsWith(".js") ? Buffer.from(relocatableScript(bytes.toString())) : bytes;
  }
  entries["imsmanifest.xml"] = Buffer.from(manifest(course.config, Object.keys(entries)));
  entries[MARKER_FILE] = Buffer.from(JSON.stringify({ version: 1, files: [] }));
  return Buffer.from(zipSync(entries, { level: 3 }));
}

function isOurZip(file: string): boolean {
  try {
    return MARKER_FILE in unzipSync(readFileSync(file), { filter: ({ name }) => name === MARKER_FILE });
  } catch {
    return false;
  }
}

export function writeZip(file: string, zip: Buffer): void {
  if (existsSync(file) && !isOurZip(file)) {
    throw new UserError(`${file} exists, and \`warren build\` did not write it. Give --out another name.`);
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, zip);
}
