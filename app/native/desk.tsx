import { Send } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { DESK_PATHS } from "../../sandbox/host/shared/desk-protocol";
import { connectRemoteFeed, type FeedStatus } from "../../sandbox/host/page/remote-feed";
import type { PublicLesson } from "../../sandbox/lesson/compiled";
import { savedAnswers } from "../../sandbox/lesson/work/saved";
import { Observatory } from "../observatory/observatory";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { useSavedValue, useWork } from "../work/hooks";
import { saveFile } from "../work/save-file";
import { CheckButton } from "../workbench/checks/check-button";
import { Results } from "../workbench/checks/results";
import styles from "./native.module.css";
import { askDesk, useDeskChecking } from "./use-desk-checking";

interface DeskProps {
  lesson: PublicLesson;
  dir: string;
  resultsSlot: HTMLElement | null;
}

/** What stands beside the text under `warren work`. */
export function Desk({ lesson, dir, resultsSlot }: DeskProps): ReactNode {
  const [status, setStatus] = useState<FeedStatus>("connecting");
  const [feed] = useState(() => connectRemoteFeed(setStatus));
  const [checking, check] = useDeskChecking(lesson.slug);
  const [handingIn, setHandingIn] = useState(false);
  const actions = (
    <>
      {checking && <Results checking={checking} questions={lesson.questions} stale={false} />}
      <div className={styles.actions}>
        <p>{checking?.verdict?.notes?.join(" ") ?? "Time is real here, so Check takes a few minutes."}</p>
        <Button icon={Send} onClick={() => setHandingIn(true)}>
          Hand in
        </Button>
        <CheckButton checking={checking} onCheck={check} />
      </div>
      <Dialog open={handingIn} onClose={() => setHandingIn(false)} title="Hand in">
        <HandIn slug={lesson.slug} />
      </Dialog>
    </>
  );
  return (
    <div className={styles.desk}>
      <output>
        {status === "offline" ? (
          "Offline. Is warren work still running?"
        ) : (
          <>
            Your files are in <code>{dir}</code>
          </>
        )}
      </output>
      <div>
        <Observatory feed={feed} editable />
      </div>
      {resultsSlot && createPortal(actions, resultsSlot)}
    </div>
  );
}

function HandIn({ slug }: { slug: string }): ReactNode {
  const work = useWork();
  const [student = "", setStudent] = useSavedValue<string>("student");
  const [outcome, setOutcome] = useState("");

  async function save(event: FormEvent): Promise<void> {
    event.preventDefault();
    const name = `${`${student.trim()} ${slug}`.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}.zip`;
    try {
      const response = await askDesk(DESK_PATHS.handIn, {
        student: student.trim(),
        answers: savedAnswers(work.saved, slug),
      });
      saveFile(name, await response.blob(), "application/zip");
      setOutcome(`Saved ${name}. Give that file to your instructor.`);
    } catch (error) {
      setOutcome((error as Error).message);
    }
  }

  return (
    <form className={styles.handIn} onSubmit={(event) => void save(event)}>
      <p>This saves your folder and your answers as one zip.</p>
      <label>
        Your name
        <input required value={student} onChange={(event) => setStudent(event.target.value)} />
      </label>
      <Button type="submit" variant="primary">
        Save the zip
      </Button>
      <output>{outcome}</output>
    </form>
  );
}
