import type { ReactNode } from "react";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { LessonState } from "../course/lesson-state";
import { SiteLink } from "../course/navigation";
import { lessonsNamed, lessonsOf, useCourse } from "../course/use-course";
import { useProgress } from "../work/hooks";
import styles from "./home.module.css";

/** `next` is the slug of the lesson to take next. */
export function Chapters({ next }: { next?: string }): ReactNode {
  const course = useCourse();
  const progress = useProgress();
  const all = lessonsOf(course);

  return course.chapters.map(({ title, description, lessons }, index) => (
    <section key={index} className={styles.chapter}>
      <div>
        <p className={styles.facts}>Chapter {index + 1}</p>
        <h2>{title}</h2>
        {description && <p>{description}</p>}
      </div>
      <ol>
        {lessons.map((lesson) => {
          const best = progress[lesson.slug]?.best;
          const needed = lessonsNamed(course, lesson.needs).map((other) => other.title);
          return (
            <li key={lesson.slug}>
              <SiteLink to={SITE_PATHS.lessonPage(lesson.slug)} className={styles.lesson}>
                <LessonState number={all.indexOf(lesson) + 1} progress={progress[lesson.slug]} />
                <div>
                  <h3>
                    {lesson.title} {lesson.slug === next && <span className={styles.next}>Up next</span>}
                  </h3>
                  <p>{lesson.summary}</p>
                  {needed.length > 0 && <small>Needs: {needed.join(" · ")}</small>}
                </div>
                <small>{best?.maxScore ? `${best.score} / ${best.maxScore} points` : `${lesson.minutes} min`}</small>
              </SiteLink>
            </li>
          );
        })}
      </ol>
    </section>
  ));
}
