// The JSON that a site holds. `warren serve` and `warren build` publish a course only through these functions.

import type { RootContent } from "mdast";
import { isDeepStrictEqual } from "node:util";
import type { LessonOutline, PublicLesson } from "../../sandbox/lesson/compiled";
import type { LessonPage, SearchSection, SiteCourse } from "../../sandbox/lesson/site";
import { outlineOf, type Course } from "../course/course";
import { publicPartOf, type CompiledLesson } from "../course/lesson";
import { isTag, plainText } from "../course/text/tree";
import { coursePackages } from "../packages/course-packages";
import { renderText } from "./render-text";

export type LessonHead = LessonOutline & Partial<Pick<PublicLesson, "runtime">>;

export function siteCourseOf(course: Course, lessons: LessonHead[]): SiteCourse {
  const isolated = lessons.filter(({ runtime }) => runtime === "webcontainer").map(({ slug }) => slug);
  return { ...outlineOf(course, lessons), glossary: course.glossary, isolated };
}

export async function lessonPageOf(course: Course, { lesson, text }: CompiledLesson): Promise<LessonPage> {
  const published = publicPartOf(lesson, course.config.publishSolutions);
  if (isDeepStrictEqual(published.packages, await coursePackages(course))) delete published.packages;
  return { lesson: published, text: await renderText(text.tree) };
}

export function searchSectionsOf({ lesson, text }: CompiledLesson): SearchSection[] {
  const sections = [
    { anchor: "", heading: lesson.title, nodes: [{ type: "text", value: lesson.summary }] as RootContent[] },
  ];
  for (const node of text.tree.children) {
    if (node.type === "heading") {
      sections.push({ anchor: String(node.data?.hProperties?.["id"]), heading: plainText([node]), nodes: [] });
    } else if (isTag(node, "Exercise")) {
      sections.push({ anchor: String(node.props["id"]), heading: node.props.title ?? "Exercise", nodes: [node] });
    } else sections.at(-1)!.nodes.push(node);
  }
  return sections.map(({ nodes, ...section }) => {
    return { slug: lesson.slug, ...section, text: nodes.map((node) => plainText([node])).join(" ") };
  });
}
