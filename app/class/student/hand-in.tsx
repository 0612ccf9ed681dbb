import { Send } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { languageName, type Language } from "../../../sandbox/languages/languages";
import {
  CLASS_PATHS,
  type HandInReply,
  type Person,
  type Standing,
  type StudentState,
} from "../../../sandbox/lesson/class";
import type { PublicLesson } from "../../../sandbox/lesson/compiled";
import { SITE_PATHS, type LessonPage } from "../../../sandbox/lesson/site";
import { handedInLesson } from "../../../sandbox/lesson/work/handed-in";
import { languagesWorkedIn, printOfWork, workOn, type LessonWork } from "../../../sandbox/lesson/work/lesson-work";
import { Button } from "../../ui/button";
import type { Work } from "../../work/work";
import { useAction, useFetched } from "../hooks";
import { Failure, Outcome, timeText } from "../parts";
import parts from "../parts.module.css";
import { request } from "../request";
import styles from "./student.module.css";

interface Candidate extends Standing {
  work: LessonWork;
  languages: Language[];
  isNew: boolean;
  isOverdue: boolean;
}

function candidateOf(
  { saved }: Work,
  lesson: PublicLesson,
  standing: Standing,
  now: number,
  chosen?: Language,
): Candidate {
  const { language } = handedInLesson(saved, lesson, chosen);
  const work = workOn(saved, lesson, language);
  return {
    ...standing,
    work,
    languages: languagesWorkedIn(saved, lesson).filter((each) => lesson.code[each]),
    isNew: standing.receipt?.print !== printOfWork(work),
    isOverdue: standing.due !== null && now > standing.due,
  };
}

/** To replace work after its due date or its mark may cost points, so that takes a press of its own. */
function goesWithTheRest({ isNew, isOverdue, closes, receipt, mark }: Candidate): boolean {
  return isNew && !(isOverdue && closes) && !(receipt && (isOverdue || mark));
}

function useStartedLessons(work: Work): { lessons?: PublicLesson[]; error?: string } {
  const [state, setState] = useState<{ lessons?: PublicLesson[]; error?: string }>({});
  useEffect(() => {
    const pages = Object.keys(work.progress()).map((slug) => request<LessonPage>("GET", SITE_PATHS.lessonData(slug)));
    Promise.all(pages).then(
      (all) => setState({ lessons: all.map(({ lesson }) => lesson) }),
      ({ message }: Error) => setState({ error: message }),
    );
  }, [work]);
  return state;
}

export function HandIn({ student, work }: { student: Person; work: Work }): ReactNode {
  const { data, error, reload } = useFetched<StudentState>(`${CLASS_PATHS.studentApi}/state`, 10_000);
  const { lessons, error: lessonError } = useStartedLessons(work);
  const [chosen, setChosen] = useState<Record<string, Language>>({});
  const action = useAction();
  if (!data || !lessons) {
    const failure = error ?? lessonError;
    return failure ? <Failure text={`${failure} Nothing has been handed in.`} /> : <p>Loading…</p>;
  }
  const candidates = data.lessons.flatMap((standing) => {
    const lesson = lessons.find(({ slug }) => slug === standing.slug);
    return lesson ? candidateOf(work, lesson, standing, data.now, chosen[lesson.slug]) : [];
  });
  if (candidates.length === 0) return <p>There is nothing to hand in yet. Start a lesson first.</p>;
  const ready = candidates.filter(goesWithTheRest);

  async function send(some: Candidate[]): Promise<string[]> {
    const body = { student: student.id, lessons: Object.fromEntries(some.map((each) => [each.slug, each.work])) };
    const { receipts, refused } = await request<HandInReply>("POST", `${CLASS_PATHS.studentApi}/hand-in`, body).finally(
      reload,
    );
    const titleOf = (slug: string): string => some.find((each) => each.slug === slug)!.title;
    if (refused.length > 0)
      throw new Error(refused.map(({ lesson, reason }) => `${titleOf(lesson)}: ${reason}`).join("\n"));
    return receipts.map(({ lesson, code }) => `${titleOf(lesson)} is handed in. Your receipt is ${code}.`);
  }

  return (
    <div className={parts.stack}>
      <p>
        Your code and answers are sent as they are now. You may hand in again, and the last hand-in of a lesson counts.
      </p>
      <ul className={styles.lessons}>
        {candidates.map((each) => (
          <Row
            key={each.slug}
            lesson={each}
            onChoose={(language) => setChosen({ ...chosen, [each.slug]: language })}
            onSend={() => action.run(() => send([each]))}
          />
        ))}
      </ul>
      <Button
        variant="primary"
        icon={Send}
        busy={action.busy}
        disabled={action.busy || ready.length === 0}
        onClick={() => action.run(() => send(ready))}
      >
        {ready.length > 1 ? `Hand in ${ready.length} lessons` : "Hand in"}
      </Button>
      <Outcome of={action} />
    </div>
  );
}

interface RowProps {
  lesson: Candidate;
  onChoose: (language: Language) => void;
  onSend: () => void;
}

function Row({ lesson, onChoose, onSend }: RowProps): ReactNode {
  const { title, due, receipt, isNew, isOverdue, closes, percentPerDay, languages, work } = lesson;
  const isClosed = isOverdue && closes;
  const penalty = isOverdue && percentPerDay > 0 && ` Late work loses ${percentPerDay}% for each day.`;
  return (
    <li>
      <b>{title}</b>
      <span>{!receipt ? "Not handed in" : isNew ? "Changed since" : "Handed in"}</span>
      {due !== null && (
        <small>
          {isOverdue ? "Was due" : "Due"} {timeText(due)}.{isClosed ? " It is closed." : isNew && penalty}
        </small>
      )}
      {receipt && <small>{`Received ${timeText(receipt.at)}, receipt ${receipt.code}`}</small>}
      {languages.length > 1 && (
        <select
          aria-label={`Language to grade in ${title}`}
          value={work.language}
          onChange={(event) => onChoose(event.target.value as Language)}
        >
          {languages.map((each) => (
            <option key={each} value={each}>
              {languageName(each)}
            </option>
          ))}
        </select>
      )}
      {isNew && !isClosed && !goesWithTheRest(lesson) && (
        <Button size="small" onClick={onSend}>
          {isOverdue ? "Replace it with late work" : "Replace the marked work"}
        </Button>
      )}
    </li>
  );
}
