import { useEffect, useMemo, useSyncExternalStore, type ReactNode } from "react";
import { languageName } from "../../sandbox/languages/languages";
import type { Files } from "../../sandbox/lesson/files";
import type { Language } from "../../sandbox/languages/languages";
import { Button } from "../ui/button";
import { fingerprint } from "../../sandbox/lesson/contents";
import { useLanguage } from "../work/hooks";
import { Project } from "../work/project";
import { PLAYGROUND } from "../work/work";
import { Notice } from "../workbench/notices";
import { Panes } from "../workbench/panes";
import { useBench, type Bench } from "../workbench/use-bench";
import { nodesKey, useNodeCount } from "./node-count";
import { ShareButton } from "./share-button";
import { fromFragment, isShareFragment, type Shared } from "./share-link";
import { PROGRAMS, STARTERS } from "./starters";
import { keepTopology } from "./topology";

function onFragmentChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function readLink(fragment: string): { shared?: Shared; problem?: string } {
  try {
    return isShareFragment(fragment) ? { shared: fromFragment(fragment) } : {};
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

function leaveLink(): void {
  location.hash = "";
}

export function Playground(): ReactNode {
  const [language] = useLanguage();
  const fragment = useSyncExternalStore(onFragmentChange, () => location.hash);
  const { shared, problem } = useMemo(() => readLink(fragment), [fragment]);

  if (shared) {
    // Each link is a project of its own, so neither it nor the reader's changes to it touch their playground.
    const slug = `@shared-${fingerprint(JSON.stringify(shared))}`;
    return (
      <PlaygroundBench
        key={slug}
        slug={slug}
        language={shared.language}
        starter={shared.files}
        initialNodes={shared.nodes}
      />
    );
  }
  const starter = STARTERS[language];
  return (
    <PlaygroundBench key={language} slug={PLAYGROUND} language={language} starter={starter} linkProblem={problem} />
  );
}

interface PlaygroundBenchProps {
  slug: string;
  language: Language;
  starter: Files;
  initialNodes?: number;
  linkProblem?: string;
}

function PlaygroundBench({ initialNodes, linkProblem, ...options }: PlaygroundBenchProps): ReactNode {
  const { broker, nodes, choice } = useNodeCount(options.slug, initialNodes);
  const bench = useBench({ ...options, programs: PROGRAMS, broker, runtime: "built-in" });
  const { live, project, announce } = bench;
  useEffect(() => live && keepTopology(live.machine, project, (text) => announce({ text })), [live, project, announce]);

  const notice = linkProblem ? (
    <Notice tone="bad" text={`${linkProblem} This is your own playground.`} />
  ) : (
    options.slug !== PLAYGROUND && <SharedNotice bench={bench} nodes={nodes} />
  );
  return (
    <Panes
      bench={bench}
      title="Playground"
      editable
      notice={notice}
      secondary={choice}
      primary={<ShareButton project={project} nodes={nodes} />}
    />
  );
}

function SharedNotice({ bench: { project, announce }, nodes }: { bench: Bench; nodes: number }): ReactNode {
  const { work, language } = project;

  function keep(): void {
    const mine = new Project(work, PLAYGROUND, language, STARTERS[language]);
    if (!work.course.languages.includes(language)) {
      announce({ text: `This course has no ${languageName(language)} playground. Your changes stay with the link.` });
    } else {
      mine.replace(project.files, "Before a shared playground");
      work.storage.set(nodesKey(PLAYGROUND), nodes);
      work.chooseLanguage(language);
      leaveLink();
    }
  }

  return (
    <Notice tone="info" text={`A shared ${languageName(language)} playground. Read the code before you run it.`}>
      <Button size="small" title="Yours stays under Earlier versions" onClick={keep}>
        Make it mine
      </Button>
      <Button size="small" onClick={leaveLink}>
        Back to mine
      </Button>
    </Notice>
  );
}
