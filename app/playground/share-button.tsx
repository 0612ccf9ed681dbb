import { Check, Copy, Share2 } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import type { Project } from "../work/project";
import styles from "../workbench/workbench.module.css";
import { toFragment } from "./share-link";

export function ShareButton({ project, nodes }: { project: Project; nodes: number }): ReactNode {
  const [share, setShare] = useState<{ link?: string; problem?: string; copied?: boolean }>();
  const field = useRef<HTMLInputElement>(null);

  function makeLink(): void {
    try {
      setShare({
        link: new URL(toFragment({ language: project.language, files: project.files, nodes }), location.href).href,
      });
    } catch (error) {
      setShare({ problem: (error as Error).message });
    }
  }

  async function copy(link: string): Promise<void> {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setShare({ link, copied: true });
    } catch {
      setShare({ link, problem: "The browser would not copy it. The link is selected: press Ctrl+C." });
    }
  }

  const link = share?.link;
  return (
    <>
      <Button icon={Share2} onClick={makeLink}>
        Share
      </Button>
      <Dialog open={share !== undefined} onClose={() => setShare(undefined)} title="Share this playground">
        <div className={styles.form}>
          {link && (
            <>
              <p>
                The link itself holds every file, the number of nodes, and the exchanges, queues and bindings, as they
                are now. Whoever opens it gets a copy, and nothing runs until they press Run.
              </p>
              <input ref={field} readOnly aria-label="Link" value={link} onFocus={(event) => event.target.select()} />
              <Button variant="primary" icon={share.copied ? Check : Copy} onClick={() => void copy(link)}>
                {share.copied ? "Copied" : "Copy"}
              </Button>
            </>
          )}
          <output>{share?.problem}</output>
        </div>
      </Dialog>
    </>
  );
}
