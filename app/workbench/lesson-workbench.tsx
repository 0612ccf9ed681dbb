import { Lightbulb } from "lucide-react";
import { use, useEffect, useEffectEvent, useMemo, useState, type ReactNode } from "react";
import { createPortal } from "react-dom";
import type { SourceLocation } from "../../sandbox/events/values";
import type { CheckResult } from "../../sandbox/grader/verdict";
import { solvedFiles, type PublicLesson } from "../../sandbox/lesson/compiled";
import type { Files } from "../../sandbox/lesson/files";
import { type Language } from "../../sandbox/languages/languages";
import { Button } from "../ui/button";
import { sameContent } from "../../sandbox/lesson/contents";
import { CheckButton } from "./checks/check-button";
import { Results } from "./checks/results";
import { useChecking, type Checking } from "./checks/use-checking";
import { anchor, findLine, type Anchor, type LineMark } from "./editor/marks";
import { ShowView } from "./frame";
import { Panes } from "./panes";
import { handleRequests, type WorkbenchRequest } from "./requests";
import { useBench, type Bench } from "./use-bench";
import { CompareDialog } from "./versions/compare-dialog";

interface LessonWorkbenchProps {
  lesson: PublicLesson;
  /** One that the lesson has code in. */
  language: Language;
  /** Under the lesson's text, where the results hide neither code nor output. */
  resultsSlot: HTMLElement | null;
}

function marksOf({ results, files }: Checking): (LineMark & Anchor)[] {
  return results.flatMap(({ outcome, source, title, message }) => {
    if (!source || outcome === "passed" || outcome === "broken") return [];
    const severity = outcome === "failed" ? "error" : "warning";
    return [{ ...anchor(source, files[source.file]), severity, author: "Check", message: `${title}\n${message}` }];
  });
}

export function LessonWorkbench({ lesson, language, resultsSlot }: LessonWorkbenchProps): ReactNode {
  const { starter, solution } = lesson.code[language]!;
  const bench = useBench({ ...lesson, language, starter });
  const { project, live } = bench;
  const showView = use(ShowView);
  const { checking, stale, check } = useChecking(lesson, language);
  const [replayed, setReplayed] = useState<CheckResult>();
  const marks = useMemo(() => checking && marksOf(checking), [checking]);
  const replay = useMemo(
    () => replayed && { title: replayed.title, events: replayed.trace ?? [], onClose: () => setReplayed(undefined) },
    [replayed],
  );
  useRequests(bench);
  // Whoever starts a program wants to see it, and not the replay.
  useEffect(
    () =>
      live?.machine.onEvents(
        (events) => events.some(({ type }) => type === "process.started") && setReplayed(undefined),
      ),
    [live],
  );

  function startCheck(): void {
    setReplayed(undefined);
    showView("lesson");
    check();
  }

  function showSource(source: SourceLocation): void {
    const moved = findLine(anchor(source, checking?.files[source.file]), project.read(source.file));
    bench.show(source.file, moved ?? source.line);
  }

  function startReplay(result: CheckResult): void {
    setReplayed({ ...result, trace: result.trace?.slice() });
    showView("picture");
  }

  const results = checking && (
    <Results
      checking={checking}
      questions={lesson.questions}
      stale={stale}
      onShowSource={showSource}
      onReplay={startReplay}
    />
  );
  return (
    <>
      <Panes
        bench={bench}
        title={lesson.title}
        marks={marks}
        replay={replay}
        primary={<CheckButton checking={checking} onCheck={startCheck} />}
        secondary={solution && <Solution bench={bench} solution={solvedFiles(lesson, language)} />}
      />
      {resultsSlot && createPortal(results, resultsSlot)}
    </>
  );
}

function Solution({ bench, solution }: { bench: Bench; solution: Files }): ReactNode {
  const [files, setFiles] = useState<Files>();
  return (
    <>
      <Button variant="ghost" icon={Lightbulb} onClick={() => setFiles({ ...bench.project.files, ...solution })}>
        Solution
      </Button>
      <CompareDialog
        open={files !== undefined}
        onClose={() => setFiles(undefined)}
        title="The solution"
        bench={bench}
        files={files ?? {}}
        action="Use the solution"
        onUse={() =>
          bench.replace({ ...bench.project.files, ...solution }, "Before the solution", "You have the solution.")
        }
      />
    </>
  );
}

/** Does what the lesson's text asks, once there is a machine to do it on. */
function useRequests(bench: Bench): void {
  const { project, live } = bench;
  const showView = use(ShowView);

  const handle = useEffectEvent((request: WorkbenchRequest) => {
    if (request.type === "run") {
      showView("terminal");
      live?.terminals.run(request.command, request.terminal).focus();
    } else if (request.type === "open") {
      bench.show(request.path, request.line);
    } else {
      const { path, code } = request;
      const present = project.read(path);
      if (present === undefined) project.update({ [path]: code }, "page");
      else if (!sameContent(present, code)) {
        bench.replace({ ...project.files, [path]: code }, `Before the example ${path}`, `Replaced ${path}.`);
      }
      bench.show(path);
    }
  });
  useEffect(() => live && handleRequests(handle), [live]);
}
