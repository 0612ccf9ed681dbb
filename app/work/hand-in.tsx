import { Download } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { languageName, type Language } from "../../sandbox/languages/languages";
import type { PublicLesson } from "../../sandbox/lesson/compiled";
import { SITE_PATHS, type LessonPage } from "../../sandbox/lesson/site";
import { languagesWorkedIn, languageToGrade, lastCheck, presentMark } from "../../sandbox/lesson/work/lesson-work";
import { useAllSiteData } from "../course/site-data";
import { lessonsOf } from "../course/use-course";
import { Button } from "../ui/button";
import { handedInWork, saveWorkFile, workFileName } from "./export-work";
import { useProgress, useSaved, useSavedValue, useWork } from "./hooks";
import styles from "./work.module.css";

export function HandIn(): ReactNode {
  const work = useWork();
  const progress = useProgress();
  const [student = "", setStudent] = useSavedValue<string>("student");
  const [chosen, setChosen] = useState<Record<string, Language>>({});
  const [savedAs, setSavedAs] = useState<string>();
  const started = lessonsOf(work.course).filter(({ slug }) => progress[slug]);
  // Files that the student has not touched are the lesson's, as it is now.
  const pages = useAllSiteData<LessonPage>(started.map(({ slug }) => SITE_PATHS.lessonData(slug)));
  const lessons = pages.flatMap(({ data }) => data?.lesson ?? []);
  const missing = started.find((_, index) => !pages[index]!.data && (pages[index]!.failed ?? pages[index]!.problems));
  const isWhole = lessons.length === started.length;

  function download(event: FormEvent): void {
    event.preventDefault();
    if (!isWhole) return;
    const file = handedInWork(work, student, lessons, chosen);
    saveWorkFile(file);
    setSavedAs(workFileName(file));
  }

  if (started.length === 0) return <p>There is nothing to hand in yet. Start a lesson first.</p>;
  return (
    <form className={styles.stack} onSubmit={download}>
      <p>You get one file with your code and answers as they are now. Your instructor runs the checks on it again.</p>
      <label className={styles.field}>
        Your name
        <input
          required
          pattern=".*\S.*"
          maxLength={100}
          autoComplete="name"
          value={student}
          onChange={(event) => setStudent(event.target.value)}
        />
      </label>
      <ul className={styles.lessons}>
        {lessons.map((lesson) => (
          <LessonRow
            key={lesson.slug}
            lesson={lesson}
            chosen={chosen[lesson.slug]}
            onChoose={(language) => setChosen({ ...chosen, [lesson.slug]: language })}
          />
        ))}
      </ul>
      <Button type="submit" variant="primary" icon={Download} busy={!isWhole && !missing} disabled={!isWhole}>
        Download the file
      </Button>
      <output className={missing ? styles.failed : styles.succeeded}>
        {missing
          ? `“${missing.title}” could not be downloaded. Try again online, or hand in the file that My work › Export gives.`
          : savedAs && `Saved as ${savedAs}. Nothing has been sent: give this file to your instructor.`}
      </output>
    </form>
  );
}

interface LessonRowProps {
  lesson: PublicLesson;
  chosen: Language | undefined;
  onChoose: (language: Language) => void;
}

function LessonRow({ lesson, chosen, onChoose }: LessonRowProps): ReactNode {
  const languages = useSaved(({ saved }) => languagesWorkedIn(saved, lesson).filter((each) => lesson.code[each]));
  const language = useSaved(({ saved }) => chosen ?? languageToGrade(saved, lesson));
  const standing = useSaved(({ saved }) => {
    // Not the best mark, which may belong to code that Reset has since replaced.
    const mark = language && presentMark(saved, lesson, language);
    if (mark) return `${mark.score} of ${mark.maxScore} points`;
    return language && lastCheck(saved, lesson.slug, language) ? "Changed since Check" : "No mark yet";
  });
  return (
    <li>
      <span>{lesson.title}</span>
      <small>{standing}</small>
      {languages.length > 1 ? (
        <select
          aria-label={`Language to grade in ${lesson.title}`}
          value={language}
          onChange={(event) => onChoose(event.target.value as Language)}
        >
          {languages.map((each) => (
            <option key={each} value={each}>
              {languageName(each)}
            </option>
          ))}
        </select>
      ) : (
        <small>{languages.map(languageName)}</small>
      )}
    </li>
  );
}
