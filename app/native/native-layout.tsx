import { useState, type ReactNode } from "react";
import { commandFor, type NativeLanguage } from "../../sandbox/languages/native";
import type { PublicLesson } from "../../sandbox/lesson/compiled";
import { useCourse } from "../course/use-course";
import { Prose } from "../ui/prose";
import { Frame } from "../workbench/frame";
import layout from "../workbench/layout.module.css";
import { Split } from "../workbench/split";
import { useDownload } from "../workbench/use-download";
import styles from "./native.module.css";

interface NativeLayoutProps {
  lesson: PublicLesson;
  language: NativeLanguage;
  /** The lesson's text. */
  children: ReactNode;
}

const loadDesk = (): Promise<typeof import("./desk")> => import("./desk");

/** A lesson that is done on the student's own computer. */
export function NativeLayout({ lesson, language, children }: NativeLayoutProps): ReactNode {
  const { desk } = useCourse();
  if (desk?.slug === lesson.slug) {
    return (
      <AtDesk lesson={lesson} dir={desk.dir}>
        {children}
      </AtDesk>
    );
  }
  return (
    <div className={styles.reading}>
      <HowToBegin lesson={lesson} language={language} />
      <div className={layout.column}>{children}</div>
    </div>
  );
}

function AtDesk({ lesson, dir, children }: Omit<NativeLayoutProps, "language"> & { dir: string }): ReactNode {
  const { part, placeholder } = useDownload("picture", loadDesk);
  const [resultsSlot, setResultsSlot] = useState<HTMLElement | null>(null);
  return (
    <Frame views={["lesson", "picture"]}>
      <Split id="lesson" label="Width of the lesson's text" orientation="horizontal" firstPercent={42}>
        <div className={layout.column}>
          {children}
          <div ref={setResultsSlot} className={layout.results} />
        </div>
        {part ? <part.Desk lesson={lesson} dir={dir} resultsSlot={resultsSlot} /> : placeholder}
      </Split>
    </Frame>
  );
}

function HowToBegin({ lesson, language }: Omit<NativeLayoutProps, "children">): ReactNode {
  const [first] = lesson.programs;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be in reach of the keyboard
    <aside aria-label="How to begin" tabIndex={0} className={styles.begin}>
      <h2>{language.name} runs on your own computer</h2>
      <p>You use your own editor and terminal, and get the same picture, coach and checks.</p>
      <ol>
        <li>
          With Node.js 20 and Warren installed, run this. It writes the starter, starts a broker and opens the lesson.
          <pre>{`warren work ${lesson.slug} --language ${language.id}`}</pre>
          If your instructor gave you a course folder, add <code>--course</code> and its path.
        </li>
        <li>
          <Prose text={language.install} />
        </li>
        {first && (
          <li>
            In a second terminal, in the new folder, start a program.
            <pre>{`${commandFor(first.name, language)} ${first.args}`.trim()}</pre>
          </li>
        )}
      </ol>
    </aside>
  );
}
