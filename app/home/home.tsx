import { ArrowRight, CircleCheckBig, Code, FlaskConical, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { LessonOutline } from "../../sandbox/lesson/compiled";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import { lessonsOf, useCourse } from "../course/use-course";
import { Readiness } from "../offline/readiness";
import { sitePath } from "../ui/base-path";
import { ButtonLink } from "../ui/button";
import { classPage } from "../work/class-page";
import { useLastLesson, useProgress } from "../work/hooks";
import type { Progress } from "../work/work";
import { Chapters } from "./chapters";
import { extentOf } from "./extent";
import { HeroFigure } from "./hero-figure";
import styles from "./home.module.css";
import { Paths } from "./paths";

const PROMISES = [
  {
    icon: Code,
    title: "Real client libraries",
    text: "You write pika or amqplib, unchanged. The same files run against real RabbitMQ.",
  },
  {
    icon: Workflow,
    title: "See every message",
    text: "Watch it be routed, held, acknowledged or dropped, and click it to learn why.",
  },
  {
    icon: CircleCheckBig,
    title: "Marked on behaviour",
    text: "Checks kill your workers and restart the broker. Any design that survives passes.",
  },
];

/** The last lesson visited if it is unfinished, else the next unfinished one. */
function lessonToResume(
  lessons: LessonOutline[],
  progress: Record<string, Progress>,
  last: string | undefined,
): LessonOutline | undefined {
  const from = Math.max(
    0,
    lessons.findIndex(({ slug }) => slug === last),
  );
  return [...lessons.slice(from), ...lessons].find(({ slug }) => progress[slug]?.state !== "done");
}

export function Home(): ReactNode {
  const course = useCourse();
  const progress = useProgress();
  const last = useLastLesson();
  const lessons = lessonsOf(course);
  const next = lessonToResume(lessons, progress, last);
  const done = lessons.filter(({ slug }) => progress[slug]?.state === "done").length;
  const begun = last !== undefined || Object.keys(progress).length > 0;

  return (
    <div className={styles.home}>
      <section className={styles.hero}>
        <div>
          <p className={styles.facts}>{extentOf(lessons)} · in your browser</p>
          <h1>{course.title}</h1>
          <p className={styles.description}>{course.description}</p>
          <div className={styles.actions}>
            {next && (
              <ButtonLink variant="primary" size="large" href={sitePath(SITE_PATHS.lessonPage(next.slug))}>
                <span>{begun ? `Resume: ${next.title}` : "Start the first lesson"}</span>
                <ArrowRight size={18} aria-hidden />
              </ButtonLink>
            )}
            <ButtonLink size="large" icon={FlaskConical} href={sitePath("/playground/")}>
              Playground
            </ButtonLink>
          </div>
          {begun && (
            <label className={styles.progress}>
              <progress value={done} max={lessons.length} />
              {next ? `${done} of ${lessons.length} done` : "You have finished the course"}
            </label>
          )}
        </div>
        <HeroFigure />
      </section>

      <ul className={styles.promises}>
        {PROMISES.map(({ icon: Icon, title, text }) => (
          <li key={title}>
            <Icon size={20} aria-hidden />
            <strong>{title}</strong>
            <p>{text}</p>
          </li>
        ))}
      </ul>

      <Paths />
      <Chapters next={next?.slug} />

      <div className={styles.foot}>
        <p>
          Made with Warren. Your work{" "}
          {classPage() ? "is saved here and on the class's server" : "stays in this browser"}. RabbitMQ is a trademark
          of Broadcom.
        </p>
        <Readiness />
        <a href={sitePath("/glossary/")}>Glossary</a>
        <a href={sitePath(SITE_PATHS.notices)}>Third-party notices</a>
      </div>
    </div>
  );
}
