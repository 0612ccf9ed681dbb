import { ChevronLeft, ChevronRight, List, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { LessonOutline } from "../../sandbox/lesson/compiled";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Logo } from "../ui/logo";
import { ThemeToggle } from "../ui/theme-toggle";
import { BackupReminder } from "../work/backup-reminder";
import { LanguageSwitch } from "../work/language-switch";
import { WorkMenu } from "../work/work-menu";
import { Contents } from "./contents";
import styles from "./header.module.css";
import { SiteLink, useLessonSlug } from "./navigation";
import { Search } from "./search";
import { lessonsOf, useCourse } from "./use-course";

export function Header({ title }: { title?: string }): ReactNode {
  const course = useCourse();
  const slug = useLessonSlug();
  const lessons = lessonsOf(course);
  const index = lessons.findIndex((lesson) => lesson.slug === slug);
  const here = lessons[index]?.title ?? title;
  const [contentsOpen, setContentsOpen] = useState(false);

  return (
    <header className={styles.header}>
      <nav aria-label="Course" className={styles.trail}>
        <SiteLink to="/" className={styles.brand} aria-label={course.title}>
          <Logo />
          <span>{course.title}</span>
        </SiteLink>
        <Button variant="ghost" icon={List} aria-label="Lessons" onClick={() => setContentsOpen(true)}>
          <span className={styles.wideOnly}>Lessons</span>
        </Button>
        {index >= 0 && (
          <span className={styles.steps}>
            <Step label="Previous lesson" icon={ChevronLeft} lesson={lessons[index - 1]} />
            {index + 1} / {lessons.length}
            <Step label="Next lesson" icon={ChevronRight} lesson={lessons[index + 1]} />
          </span>
        )}
        {here && <span className={styles.here}>{here}</span>}
      </nav>
      <BackupReminder />
      <div className={styles.tools}>
        <Search />
        <LanguageSwitch />
        <WorkMenu />
        <ThemeToggle />
      </div>
      <Dialog open={contentsOpen} onClose={() => setContentsOpen(false)} title="Lessons" className={styles.drawer}>
        <Contents current={slug} onFollow={() => setContentsOpen(false)} />
      </Dialog>
    </header>
  );
}

function Step({ label, icon: Icon, lesson }: { label: string; icon: LucideIcon; lesson?: LessonOutline }): ReactNode {
  if (!lesson) return <Icon size={16} className={styles.noStep} aria-hidden />;
  return (
    <SiteLink to={SITE_PATHS.lessonPage(lesson.slug)} aria-label={label} title={`${label}: ${lesson.title}`}>
      <Icon size={16} aria-hidden />
    </SiteLink>
  );
}
