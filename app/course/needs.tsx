import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { useProgress } from "../work/hooks";
import styles from "./course.module.css";
import { SiteLink } from "./navigation";
import { lessonsNamed, useCourse } from "./use-course";

/** Links to the lessons that something builds on. Those that are done have a tick. */
export function Needs({ slugs }: { slugs: string[] | undefined }): ReactNode {
  const lessons = lessonsNamed(useCourse(), slugs);
  const progress = useProgress();
  if (lessons.length === 0) return null;
  return (
    <p className={styles.needs}>
      Needs{" "}
      {lessons.map(({ slug, title }) => (
        <SiteLink key={slug} to={SITE_PATHS.lessonPage(slug)} data-state={progress[slug]?.state}>
          {title}
          {progress[slug]?.state === "done" && (
            <>
              <Check size={12} strokeWidth={3} aria-hidden />
              <span className="visually-hidden"> (done)</span>
            </>
          )}
        </SiteLink>
      ))}
    </p>
  );
}
