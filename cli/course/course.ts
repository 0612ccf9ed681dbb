import type { CourseOutline, FullLesson, LessonOutline } from "../../sandbox/lesson/compiled";
import { openCourse, slugOf, type Course } from "./config";
import { compileLesson } from "./lesson";
import { nativeLanguagesIn } from "./native-languages";
import { gather } from "./problem";

export { lessonDir, openCourse, resolveCourseDir, type Course } from "./config";

/** A fault in another lesson does not stop this one. */
export async function loadLesson(course: Course, slug: string): Promise<FullLesson> {
  return (await compileLesson(course, slug)).lesson;
}

export async function loadCourse(dir: string): Promise<{ outline: CourseOutline; lessons: FullLesson[] }> {
  const course = openCourse(dir);
  const lessons = await gather(course.slugs.map((slug) => () => loadLesson(course, slug)));
  return { outline: outlineOf(course, lessons), lessons };
}

export function outlineOf(course: Course, lessons: LessonOutline[]): CourseOutline {
  const { config, entries } = course;
  const nativeLanguages = nativeLanguagesIn(
    course,
    [...entries.values()].map(({ dir }) => dir),
  );
  const needs = new Map(Object.entries(config.needs));
  const bySlug = new Map(
    lessons.map(({ slug, title, summary, minutes }) => [
      slug,
      { slug, title, summary, minutes, needs: needs.get(slug) },
    ]),
  );
  return {
    id: config.id,
    title: config.title,
    description: config.description,
    languages: config.languages,
    ...(nativeLanguages.length > 0 && { nativeLanguages }),
    rabbitmq: config.rabbitmq,
    chapters: config.chapters.map((chapter) => ({
      ...chapter,
      lessons: chapter.lessons.flatMap((entry) => bySlug.get(slugOf(entry)) ?? []),
    })),
    ...(config.paths.length > 0 && { paths: config.paths }),
  };
}
