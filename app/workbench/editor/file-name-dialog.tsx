import { useId, useState, type FormEvent, type ReactNode } from "react";
import { programFileNames } from "../../../sandbox/languages/languages";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { fileNameProblem } from "../../work/file-names";
import type { Project } from "../../work/project";
import styles from "../workbench.module.css";

interface FileNameProps {
  project: Project;
  /** The file to rename. Absent for a new one. */
  renamed: string | undefined;
  onName: (path: string) => void;
}

export function FileNameDialog(props: FileNameProps & { open: boolean; onClose: () => void }): ReactNode {
  const title = props.renamed === undefined ? "New file" : `Rename ${props.renamed}`;
  return (
    <Dialog open={props.open} onClose={props.onClose} title={title}>
      <FileNameForm {...props} />
    </Dialog>
  );
}

function FileNameForm({ project, renamed, onName }: FileNameProps): ReactNode {
  const [name, setName] = useState(renamed ?? "");
  const [problem, setProblem] = useState<string>();
  const problemId = useId();

  function submit(event: FormEvent): void {
    event.preventDefault();
    const others = Object.keys(project.files).filter((path) => path !== renamed);
    const found = fileNameProblem(name.trim(), others);
    if (found) setProblem(found);
    else onName(name.trim());
  }

  return (
    <form className={styles.form} onSubmit={submit}>
      <input
        aria-label="File name"
        aria-invalid={problem !== undefined}
        aria-describedby={problemId}
        autoCapitalize="off"
        spellCheck={false}
        placeholder={programFileNames("helper", project.language)[0]}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <Button type="submit" variant="primary">
        {renamed === undefined ? "Create" : "Rename"}
      </Button>
      <output id={problemId}>{problem}</output>
    </form>
  );
}
