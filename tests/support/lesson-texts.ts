import { readCode } from "../../cli/course/code";
import { openCourse } from "../../cli/course/config";
import { readLessonSource } from "../../cli/course/front-matter";
import { compileText } from "../../cli/course/text/compile";

/** A course's texts and code, without the cost of its checks and packages. `holding` picks lessons by their MDX. */
export function lessonTexts(dir: string, holding: string) {
  const course = openCourse(dir);
  const sources = course.slugs.map((slug) => readLessonSource(course, slug));
  return sources
    .filter(({ body }) => body.includes(holding))
    .map((source) => {
      const files = readCode(course, source);
      return { slug: source.slug, ...files, tree: compileText(course, source, files).tree };
    });
}
