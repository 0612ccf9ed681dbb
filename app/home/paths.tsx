import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { CoursePath } from "../../sandbox/lesson/compiled";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { LessonState } from "../course/lesson-state";
import { SiteLink } from "../course/navigation";
import { Needs } from "../course/needs";
import { lessonsNamed, lessonsOf, useCourse } from "../course/use-course";
import { sitePath } from "../ui/base-path";
import { ButtonLink } from "../ui/button";
import { useProgress } from "../work/hooks";
import { extentOf } from "./extent";
import home from "./home.module.css";
import styles from "./paths.module.css";

export function Paths(): ReactNode {
  const { paths } = useCourse();
  if (!paths) return null;
  return (
    <section className={styles.paths} aria-labelledby="paths">
      <h2 id="paths">Choose a path</h2>
      <p>Take only what you need now, or read the chapters below in order.</p>
      <ul>
        {paths.map((path, index) => (
          <PathCard key={index} path={path} />
        ))}
      </ul>
    </section>
  );
}

function PathCard({ path }: { path: CoursePath }): ReactNode {
  const course = useCourse();
  const progress = useProgress();
  const all = lessonsOf(course);
  const lessons = lessonsNamed(course, path.lessons);
  const outside = new Set(lessons.flatMap(({ needs = [] }) => needs).filter((slug) => !path.lessons.includes(slug)));
  const next = lessons.find(({ slug }) => progress[slug]?.state !== "done");
  const action = lessons.some(({ slug }) => progress[slug]?.state) ? "Continue" : "Start";
  return (
    <li className={styles.path}>
      <p className={home.facts}>{extentOf(lessons)}</p>
      <h3>{path.title}</h3>
      <p>{path.description}</p>
      <ol>
        {lessons.map((lesson) => (
          <li key={lesson.slug}>
            <SiteLink to={SITE_PATHS.lessonPage(lesson.slug)}>
              <LessonState number={all.indexOf(lesson) + 1} progress={progress[lesson.slug]} />
              {lesson.title}
            </SiteLink>
          </li>
        ))}
      </ol>
      <div className={styles.start}>
        <Needs slugs={all.map(({ slug }) => slug).filter((slug) => outside.has(slug))} />
        {next ? (
          <ButtonLink
            href={sitePath(SITE_PATHS.lessonPage(next.slug))}
            aria-label={`${action} this path: ${path.title}`}
          >
            {action} this path <ArrowRight size={15} aria-hidden />
          </ButtonLink>
        ) : (
          <strong>You have finished this path</strong>
        )}
      </div>
    </li>
  );
}
