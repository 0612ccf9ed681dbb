import { zipSync } from "fflate";
import { bytesOf } from "../../../sandbox/lesson/files";
import { saveFile } from "../../work/save-file";
import type { Bench } from "../use-bench";
import { standaloneProject } from "./project-files";

export function saveProject(title: string, { project, programs, packages }: Bench): void {
  const { slug, language, files } = project;
  const folder = `${slug.replace(/^@/, "")}-${language}`;
  const entries = Object.entries(standaloneProject({ title, language, files, programs, packages })).map(
    ([path, content]) => [`${folder}/${path}`, bytesOf(content)] as const,
  );
  saveFile(`${folder}.zip`, zipSync(Object.fromEntries(entries)), "application/zip");
}
