import { Download } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import type { Language } from "../../sandbox/languages/languages";
import { languageName } from "../../sandbox/languages/languages";
import { Button } from "../ui/button";
import { handedInWork, languagesWorkedIn, languageToGrade, saveWorkFile, workFileName } from "./export-work";
import { useProgress, useSaved, useWork } from "./hooks";
import styles from "./work.module.css";

export function HandIn(): ReactNode {
  const work = useWork();
  const progress = useProgress();
  const student = useSaved(({ storage }) => storage.get<string>("student") ?? "");
  const [chosen, setChosen] = useState<Record<string, Language>>({});
  const [savedAs, setSavedAs] = useState<string>();
  const lessons = work.course.chapters.flatMap((chapter) => chapter.lessons).filter(({ slug }) => progress[slug]);
  const languageOf = (slug: string): Language => chosen[slug] ?? languageToGrade(work, slug);

  function download(event: FormEvent): void {
    event.preventDefault();
    const languages = Object.fromEntries(lessons.map(({ slug }) => [slug, languageOf(slug)]));
    const file = handedInWork(work, student.trim(), languages);
    saveWorkFile(file);
    setSavedAs(workFileName(file));
  }

  if (lessons.length === 0) return <p>There is nothing to hand in yet. Start a lesson first.</p>;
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
          onChange={(event) => work.storage.prefer("student", event.target.value)}
        />
      </label>
      <ul className={styles.lessons}>
        {lessons.map(({ slug, title }) => {
          const languages = languagesWorkedIn(work, slug);
          // Not the best mark, which may belong to code that Reset has since replaced.
          const mark = work.presentMark(slug, languageOf(slug));
          const unchecked = progress[slug]?.best ? "Changed since Check" : "No mark yet";
          return (
            <li key={slug}>
              <span>{title}</span>
              <small>{mark ? `${mark.score} of ${mark.maxScore} points` : unchecked}</small>
              {languages.length > 1 ? (
                <select
                  aria-label={`Language to grade in ${title}`}
                  value={languageOf(slug)}
                  onChange={(event) => setChosen({ ...chosen, [slug]: event.target.value as Language })}
                >
                  {languages.map((language) => (
                    <option key={language} value={language}>
                      {languageName(language)}
                    </option>
                  ))}
                </select>
              ) : (
                <small>{languages.map((language) => languageName(language))}</small>
              )}
            </li>
          );
        })}
      </ul>
      <Button type="submit" variant="primary" icon={Download}>
        Download the file
      </Button>
      <output className={styles.succeeded}>
        {savedAs && `Saved as ${savedAs}. Nothing has been sent: give this file to your instructor.`}
      </output>
    </form>
  );
}
