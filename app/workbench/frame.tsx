import { BookOpen, Code, SquareTerminal, Workflow, type LucideIcon } from "lucide-react";
import { createContext, useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import styles from "./layout.module.css";

export type View = "lesson" | "code" | "terminal" | "picture";

const VIEWS: Record<View, [label: string, icon: LucideIcon]> = {
  lesson: ["Lesson", BookOpen],
  code: ["Code", Code],
  terminal: ["Terminal", SquareTerminal],
  picture: ["Picture", Workflow],
};

/** Brings a pane to the front on a narrow screen. A wide one shows them all. */
export const ShowView = createContext<(view: View) => void>(() => {});

/** Holds the panes, and on a narrow screen the buttons that choose one. The first view is shown first. */
export function Frame({ views, children }: { views: [View, ...View[]]; children: ReactNode }): ReactNode {
  const [shown, show] = useState(views[0]);
  return (
    <div className={styles.frame} data-view={shown} data-toolbar={views.includes("code") || undefined}>
      <nav aria-label="Panes" className={styles.views}>
        {views.map((view) => (
          <Button
            key={view}
            variant="ghost"
            icon={VIEWS[view][1]}
            aria-pressed={view === shown}
            onClick={() => show(view)}
          >
            {VIEWS[view][0]}
          </Button>
        ))}
      </nav>
      <ShowView value={show}>{children}</ShowView>
    </div>
  );
}
