import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import Slugger from "github-slugger";
import { expect, test } from "vitest";

const PAGES = [".", "docs"].flatMap((dir) =>
  readdirSync(dir).flatMap((name) => (name.endsWith(".md") ? path.join(dir, name) : [])),
);

function proseOf(page: string): string {
  return readFileSync(page, "utf8").replaceAll(/^ *(`{3,}).*\n[^]*?^ *\1$/gm, "");
}

function anchorsIn(page: string): string[] {
  const slugger = new Slugger();
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slugger.slug(heading!));
}

function linksIn(page: string): { file: string; anchor?: string }[] {
  const targets = proseOf(page)
    .replaceAll(/`[^`]*`/g, "")
    .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...targets].map(([, file, anchor]) => ({ file: file ? path.join(path.dirname(page), file) : page, anchor }));
}

test("every link between the pages leads to a file, and to a heading if it names one", () => {
  const links = PAGES.flatMap((page) => linksIn(page).map((link) => ({ page, ...link })));
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor))),
  ).toEqual([]);
});

test("every page is listed under the students', the instructors' or the contributors'", () => {
  const starts = ["docs/students.md", "docs/instructors.md", "CONTRIBUTING.md"].map((page) => path.normalize(page));
  const listed = [...starts, "README.md", ...starts.flatMap(linksIn).map(({ file }) => file)];
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual([]);
});
