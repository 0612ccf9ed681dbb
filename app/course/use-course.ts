import { createContext, use } from "react";
import type { CourseOutline, ListedLesson } from "../../sandbox/lesson/compiled";
import type { SiteCourse } from "../../sandbox/lesson/site";

export const CourseContext = createContext<SiteCourse | null>(null);

export function useCourse(): SiteCourse {
  const course = use(CourseContext);
  if (!course) throw new Error("The course is available only inside a CoursePage.");
  return course;
}

export function lessonsOf(course: CourseOutline): ListedLesson[] {
  return course.chapters.flatMap((chapter) => chapter.lessons);
}

export function lessonsNamed(course: CourseOutline, slugs: string[] = []): ListedLesson[] {
  const all = lessonsOf(course);
  return slugs.flatMap((slug) => all.find((lesson) => lesson.slug === slug) ?? []);
}
