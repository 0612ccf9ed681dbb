import type { ReactNode } from "react";
import type { PublicLesson } from "../../../sandbox/lesson/compiled";
import { languageToGrade } from "../../../sandbox/lesson/work/lesson-work";
import { savedAnswers } from "../../../sandbox/lesson/work/saved";
import { useLanguage, useSaved } from "../../work/hooks";
import { CheckButton } from "./check-button";
import { Results } from "./results";
import styles from "./results.module.css";
import { useChecking } from "./use-checking";

/** Check, for a lesson that has no code. */
export function QuestionsCheck({ lesson }: { lesson: PublicLesson }): ReactNode {
  const [chosen] = useLanguage();
  // A mark is kept by language, though here none makes a difference.
  const language = useSaved((work) => languageToGrade(work.saved, lesson)) ?? chosen;
  const { checking, stale, check } = useChecking(lesson, language);
  const { slug, questions } = lesson;
  const answered = useSaved((work) => {
    const answers = savedAnswers(work.saved, slug);
    return questions.filter(({ id }) => answers[id]?.length).length;
  });
  return (
    <>
      {checking && <Results checking={checking} questions={questions} stale={stale} />}
      <div className={styles.questions}>
        <p>{questions.length > 0 && `${answered} of ${questions.length} questions answered`}</p>
        <CheckButton checking={checking} onCheck={check} />
      </div>
    </>
  );
}
