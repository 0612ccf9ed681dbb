import { zipSync } from "fflate";
import type { Program } from "../../../sandbox/lesson/compiled";
import { bytesOf } from "../../../sandbox/lesson/files";
import type { Project } from "../../work/project";
import { saveFile } from "../../work/save-file";
import { standaloneProject } from "./project-files";

export function saveProject(title: string, { slug, language, files }: Project, programs: Program[]): void {
  const folder = `${slug.replace(/^@/, "")}-${language}`;
  const entries = Object.entries(standaloneProject({ title, language, files, programs })).map(
    ([path, content]) => [`${folder}/${path}`, bytesOf(content)] as const,
  );
  saveFile(`${folder}.zip`, zipSync(Object.fromEntries(entries)), "application/zip");
}
