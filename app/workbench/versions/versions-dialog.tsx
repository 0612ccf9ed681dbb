import { useId, useState, type ReactNode } from "react";
import { KEYS } from "../../../sandbox/lesson/work/saved";
import { VERSIONS_KEPT, type Version } from "../../../sandbox/lesson/work/versions";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { firstClickOnly } from "../../ui/first-click-only";
import { useSaved } from "../../work/hooks";
import { difference } from "../../../sandbox/lesson/contents";
import { TOPOLOGY_FILE } from "../programs";
import type { Bench } from "../use-bench";
import { Comparison } from "./comparison";
import styles from "./versions.module.css";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

interface VersionsProps {
  bench: Bench;
  onClose: () => void;
}

export function VersionsDialog({ open, ...props }: VersionsProps & { open: boolean }): ReactNode {
  return (
    <Dialog open={open} onClose={props.onClose} title="Earlier versions" size="wide">
      <Versions {...props} />
    </Dialog>
  );
}

const EXPLANATION = `Your code is kept here before anything replaces it, such as Reset, the solution or an import. The last ${VERSIONS_KEPT} versions stay.`;

function Versions({ bench, onClose }: VersionsProps): ReactNode {
  const { project } = bench;
  const { work, slug, language } = project;
  const versions = useSaved(() => work.versions(slug, language));
  const [chosenId, choose] = useState<string>();
  const [deleted, setDeleted] = useState<[string, Version][]>([]);
  const deleteId = useId();
  const chosen = versions.find(([id]) => id === chosenId) ?? versions[0];
  if (!chosen && deleted.length === 0) return <p>There are none yet. {EXPLANATION}</p>;
  const snapshot = { saved: chosen?.[1].files ?? {} };
  const files = project.filesOf(snapshot);

  function restore(): void {
    const changesTopology = TOPOLOGY_FILE in difference(project.files, files);
    onClose();
    bench.restore(snapshot);
    if (changesTopology) bench.restart();
  }

  function remove(): void {
    if (!chosen) return;
    work.storage.set(KEYS.version(slug, language, chosen[0]), undefined);
    setDeleted([chosen, ...deleted]);
  }

  function undo(): void {
    const [[id, version], ...rest] = deleted as [[string, Version]];
    work.storage.set(KEYS.version(slug, language, id), version);
    setDeleted(rest);
    choose(id);
    document.getElementById(deleteId)?.focus();
  }

  return (
    <div className={styles.versions}>
      <div role="radiogroup" aria-label="Version" className={styles.list}>
        {versions.map(([id, { reason, at }]) => (
          <label key={id}>
            <input type="radio" name="version" checked={id === chosen?.[0]} onChange={() => choose(id)} />
            <span>{reason}</span>
            <small>{WHEN.format(at)}</small>
          </label>
        ))}
      </div>
      {chosen ? (
        <Comparison bench={bench} files={files} label="That version" />
      ) : (
        <p className={styles.none}>No versions are left.</p>
      )}
      <div className={styles.foot}>
        <output className={styles.assurance}>{deleted[0] ? `Deleted “${deleted[0][1].reason}”.` : EXPLANATION}</output>
        {deleted[0] && <Button onClick={firstClickOnly(undo)}>Undo</Button>}
        <Button id={deleteId} aria-disabled={!chosen} onClick={firstClickOnly(remove)}>
          Delete this version
        </Button>
        <Button variant="primary" disabled={!chosen} onClick={restore}>
          Restore
        </Button>
      </div>
    </div>
  );
}
