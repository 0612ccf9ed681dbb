import type { Node, Root } from "mdast";
import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { unescape } from "node:querystring";
import { visit } from "unist-util-visit";
import { SITE_PATHS } from "../../../sandbox/lesson/site";
import { mapSourceSet } from "../../../sandbox/lesson/source-set";
import { isWithin } from "../../read-folder";
import { isBundledLesson, type Course } from "../config";
import { readLessonSource, type LessonSource } from "../front-matter";
import { CourseError } from "../problem";
import { secretIn } from "../secrets";
import { addAnchors } from "./headings";
import { parseText } from "./parse";
import { tag, type Report } from "./tree";

const PAGES = new Map([
  ["/", "/"],
  ["/playground", "/playground/"],
  ["/glossary", "/glossary/"],
]);
const LESSON_LINK = /^(?:\.\.|\/lessons)\/([\w-]+)(?:\/|\/lesson\.mdx)?$/;
const EXTERNAL = /^([a-z][a-z\d+.-]*:|\/\/)/i;
const MAX_FILE_MEGABYTES = 100;

/** By path within the site: the file to publish there. */
export type LinkedFiles = Map<string, string>;

/** Undefined if the lesson has a fault, which is reported for that lesson. */
function anchorsOf(course: Course, slug: string): Set<string> | undefined {
  try {
    return addAnchors(parseText(readLessonSource(course, slug), () => {}));
  } catch (error) {
    if (error instanceof CourseError) return undefined;
    throw error;
  }
}

/** Verifies each link, and turns it into a path from the site's root. */
export function resolveLinks(tree: Root, course: Course, source: LessonSource, report: Report): LinkedFiles {
  const anchors = addAnchors(tree);
  const files: LinkedFiles = new Map();

  function fileFault(file: string): string | undefined {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return "there is no such file";
    if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) return `the file is over ${MAX_FILE_MEGABYTES} MB`;
    if (!isWithin(realpathSync(path.dirname(source.dir)), realpathSync(file))) return "it lies outside the course";
    const secret = secretIn(course, file);
    return secret && `students may not see the file: ${secret}`;
  }

  /** Undefined for a link that should become plain text. */
  function resolve(url: string, node: Node): string | undefined {
    const broken = (cause: string): undefined => {
      report(node, `the link to ${url} is broken: ${cause}`);
    };
    if (/^\s*javascript:/i.test(url)) return broken("a link cannot run a script");
    if (EXTERNAL.test(url)) return url;

    const [target = "", anchor] = url.replaceAll("\\", "/").split("#");
    const hash = anchor ? `#${anchor}` : "";
    if (target === "") return !anchor || anchors.has(unescape(anchor)) ? url : broken("no heading has that name");

    const page = PAGES.get(path.posix.resolve(SITE_PATHS.lessonPage(source.slug), target));
    if (page) return page + hash;

    const slug = LESSON_LINK.exec(target)?.[1];
    if (slug && !course.entries.has(slug)) {
      // A course may take one of Warren's lessons without those that it mentions.
      return isBundledLesson(source.slug) && isBundledLesson(slug)
        ? undefined
        : broken("course.yaml lists no such lesson");
    }
    if (slug) {
      if (anchor && anchorsOf(course, slug)?.has(unescape(anchor)) === false) return broken("no heading has that name");
      return SITE_PATHS.lessonPage(slug) + hash;
    }

    const file = path.join(target.startsWith("/") ? path.dirname(source.dir) : source.dir, unescape(target));
    const fault = fileFault(file);
    if (fault) return broken(fault);
    // The address changes with the content, so that no cache shows an old image.
    const digest = createHash("sha256").update(readFileSync(file)).digest("hex").slice(0, 12);
    const folder = `${SITE_PATHS.linkedFiles}${source.slug}/${digest}/`;
    files.set(folder + path.basename(file), file);
    return folder + encodeURIComponent(path.basename(file)) + hash;
  }

  visit(tree, (node) => {
    if (node.type === "link" || node.type === "image" || node.type === "definition") {
      const url = resolve(node.url, node);
      if (url !== undefined) node.url = url;
      else if (node.type === "link") Object.assign(node, tag("span", {}, node.children, node));
    } else if (node.type === "tag") {
      for (const key of ["href", "src", "poster"]) {
        const url = node.props[key];
        if (typeof url === "string") node.props[key] = resolve(url, node);
      }
      const { srcset, srcSet = srcset, ...others } = node.props;
      if (typeof srcSet === "string")
        node.props = { ...others, srcSet: mapSourceSet(srcSet, (url) => resolve(url, node) ?? url) };
    }
  });
  return files;
}
