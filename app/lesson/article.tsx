import { ArrowLeft, ArrowRight } from "lucide-react";
import { useEffect, useMemo, useRef, type ReactNode } from "react";
import { SITE_PATHS, type LessonPage } from "../../sandbox/lesson/site";
import { cameWithoutLoad, SiteLink } from "../course/navigation";
import { Needs } from "../course/needs";
import { lessonsNamed, lessonsOf, useCourse } from "../course/use-course";
import { useScrollToAnchor } from "../course/use-scroll-to-anchor";
import { useNativeChoice, useNativeLanguage } from "../native/use-native";
import styles from "./article.module.css";
import { renderText } from "./render-text";
import { LessonContext } from "./use-lesson";

export function Article({ page: { lesson, text } }: { page: LessonPage }): ReactNode {
  const course = useCourse();
  const chapter = course.chapters.find(({ lessons }) => lessons.some(({ slug }) => slug === lesson.slug));
  const content = useMemo(() => renderText(text), [text]);
  const [chosen] = useNativeChoice();
  const isSetInIt = useNativeLanguage(lesson) !== undefined || lesson.programs.length === 0;
  const lacking = isSetInIt ? undefined : course.nativeLanguages?.find(({ id }) => id === chosen);
  useScrollToAnchor();
  useEffect(() => {
    document.title = `${lesson.title} · ${course.title}`;
  }, [lesson.title, course.title]);
  // No page load tells a screen reader that another lesson has come.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (cameWithoutLoad()) heading.current?.focus({ preventScroll: true });
  }, []);

  return (
    <LessonContext value={lesson}>
      <article className={styles.article}>
        <p className={styles.facts}>
          {chapter?.title} <span>· {lesson.minutes} min</span>
          {lacking && <span> · Not set in {lacking.name}, so it runs in this page</span>}
        </p>
        <h1 ref={heading} tabIndex={-1}>
          {lesson.title}
        </h1>
        <Needs slugs={chapter?.lessons.find(({ slug }) => slug === lesson.slug)?.needs} />
        <div className={styles.prose}>{content}</div>
        <Neighbours slug={lesson.slug} />
      </article>
    </LessonContext>
  );
}

function Neighbours({ slug }: { slug: string }): ReactNode {
  const course = useCourse();
  const lessons = lessonsOf(course);
  const index = lessons.findIndex((lesson) => lesson.slug === slug);
  const [previous, next] = [lessons[index - 1], lessons[index + 1]];
  const turnings = (course.paths ?? []).flatMap((path) => {
    const [onward] = lessonsNamed(course, path.lessons.slice(path.lessons.indexOf(slug) + 1));
    return path.lessons.includes(slug) && onward && onward !== next ? { path, onward } : [];
  });
  return (
    <nav aria-label="Neighbouring lessons" className={styles.neighbours}>
      {previous && (
        <SiteLink to={SITE_PATHS.lessonPage(previous.slug)} rel="prev">
          <small>
            <ArrowLeft size={13} aria-hidden /> Previous
          </small>
          {previous.title}
        </SiteLink>
      )}
      <SiteLink to={next ? SITE_PATHS.lessonPage(next.slug) : "/"} rel="next">
        <small>
          Next <ArrowRight size={13} aria-hidden />
        </small>
        {next?.title ?? "Back to the course"}
      </SiteLink>
      {turnings.map(({ path, onward }, turning) => (
        <SiteLink key={turning} to={SITE_PATHS.lessonPage(onward.slug)} className={styles.turning}>
          <small>
            Next in “{path.title}” <ArrowRight size={13} aria-hidden />
          </small>
          {onward.title}
        </SiteLink>
      ))}
    </nav>
  );
}
