import type { LessonOutline } from "../../sandbox/lesson/compiled";
import { plural } from "../../sandbox/text/quantities";

/** As in "9 lessons · about 4 hours". */
export function extentOf(lessons: LessonOutline[]): string {
  const minutes = lessons.reduce((sum, lesson) => sum + lesson.minutes, 0);
  const duration = minutes < 90 ? plural(minutes, "minute") : `about ${Math.round(minutes / 60)} hours`;
  return `${plural(lessons.length, "lesson")} · ${duration}`;
}
