import {
  ClipboardCheck,
  Copy,
  FolderSync,
  LayoutGrid,
  LogOut,
  PenLine,
  Presentation,
  Settings as Cog,
  Users,
} from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import type { BoardState, ClassState, Person } from "../../../sandbox/lesson/class";
import { Button, IconButton } from "../../ui/button";
import { Logo } from "../../ui/logo";
import { Tabs } from "../../ui/tabs";
import { ThemeToggle } from "../../ui/theme-toggle";
import { useTabInView } from "../../workbench/use-tab-in-view";
import { call, LIVE_MS, useApi } from "./api";
import { Board } from "./board";
import styles from "./console.module.css";
import { Exchange } from "./exchange";
import { Marks } from "./marks";
import { People } from "./people";
import { Settings } from "./settings";
import { Similar } from "./similar";
import { Summary } from "./summary";
import { WorkDialog } from "./work-dialog";
import { Written } from "./written";

const TABS = [
  { id: "board", label: "Board", icon: LayoutGrid },
  { id: "marks", label: "Marks", icon: ClipboardCheck },
  { id: "written", label: "Written answers", icon: PenLine },
  { id: "similar", label: "Similar work", icon: Copy },
  { id: "exchange", label: "Export and import", icon: FolderSync },
  { id: "people", label: "Students", icon: Users },
  { id: "settings", label: "Settings", icon: Cog },
] as const;

/** The address keeps the view and the lesson, so that a reload does. */
function usePlace(): [view: string, slug: string, go: (view: string, slug: string) => void] {
  const [hash, setHash] = useState(location.hash.slice(1));
  const [view, slug = ""] = hash.split("/");
  function go(nextView: string, nextSlug: string): void {
    history.replaceState(null, "", `#${nextView}/${nextSlug}`);
    setHash(`${nextView}/${nextSlug}`);
  }
  return [view || "board", slug, go];
}

export function Console({ refusal }: { refusal: string | undefined }): ReactNode {
  const { data: state, error, reload } = useApi<ClassState>("/class", 15_000);
  const [view, slug, go] = usePlace();
  const lesson = state?.lessons.find((each) => each.slug === slug) ?? state?.lessons[0];
  const main = useRef<HTMLElement>(null);
  useTabInView(main, lesson && view);
  if (!state || !lesson) return <p className="message-page">{error && (refusal ?? error)}</p>;

  return (
    <div className={styles.console}>
      <header className={styles.header}>
        <Logo />
        <h1>{state.title}</h1>
        <select aria-label="Lesson" value={lesson.slug} onChange={(event) => go(view, event.target.value)}>
          {state.lessons.map((each, index) => (
            <option key={each.slug} value={each.slug}>{`${index + 1}. ${each.title}`}</option>
          ))}
        </select>
        {view !== "projector" && (
          <>
            <Button icon={Presentation} onClick={() => open(`#projector/${lesson.slug}`)}>
              Projector
            </Button>
            <IconButton
              icon={LogOut}
              label="Sign out"
              onClick={() => void call("POST", "/sign-out").finally(() => location.reload())}
            />
          </>
        )}
        <ThemeToggle />
      </header>
      <main ref={main} className={view === "projector" ? styles.projector : styles.main}>
        {view === "projector" ? (
          <Summary key={lesson.slug} lesson={lesson} hidesAnswers />
        ) : (
          <Views state={state} lesson={lesson} view={view} go={go} reload={reload} />
        )}
      </main>
    </div>
  );
}

interface ViewsProps {
  state: ClassState;
  lesson: ClassState["lessons"][number];
  view: string;
  go: (view: string, slug: string) => void;
  reload: () => void;
}

function Views({ state, lesson, view, go, reload }: ViewsProps): ReactNode {
  const board = useApi<BoardState>("/board", view === "board" ? LIVE_MS : 5 * LIVE_MS);
  const [opened, setOpened] = useState<{ student: Person; slug: string }>();
  const openWork = (student: Person, slug = lesson.slug): void => setOpened({ student, slug });
  const problems = [board.error ?? [], board.data?.problems ?? []].flat();
  const openedLesson = state.lessons.find(({ slug }) => slug === opened?.slug);
  return (
    <Tabs<string> label="Views" tabs={TABS} selected={view} onSelect={(next) => go(next, lesson.slug)}>
      <div className={styles.view} key={lesson.slug}>
        {problems.map((problem) => (
          <p key={problem} role="alert" className={styles.problem}>
            {problem}
          </p>
        ))}
        {view === "board" && board.data && (
          <Board
            state={state}
            board={board.data}
            lesson={lesson}
            onLesson={(slug) => go(view, slug)}
            onOpen={openWork}
          />
        )}
        {view === "marks" && <Marks lesson={lesson} onChange={reload} onOpen={openWork} />}
        {view === "written" && <Written lesson={lesson} lessons={state.lessons} onLesson={(slug) => go(view, slug)} />}
        {view === "similar" && <Similar lesson={lesson} />}
        {view === "exchange" && <Exchange lesson={lesson} students={board.data?.rows ?? []} />}
        {view === "people" && <People />}
        {view === "settings" && <Settings state={state} onChange={reload} />}
      </div>
      {opened && openedLesson && (
        <WorkDialog student={opened.student} lesson={openedLesson} onClose={() => setOpened(undefined)} />
      )}
    </Tabs>
  );
}
