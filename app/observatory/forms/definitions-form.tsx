import { Download, Upload } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { asText, whyNotText } from "../../../sandbox/bytes/text";
import type { JsonTable } from "../../../sandbox/events/values";
import { Button } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { saveFile } from "../../work/save-file";
import { apiPath, ask, askForChange, reasonOf } from "../management";
import { Hint } from "../parts";
import { Problem } from "./form-dialog";
import type { FormProps } from "./form-props";
import styles from "./forms.module.css";

const MAX_FILE_MEGABYTES = 20;

export function DefinitionsForm({ feed, frame, onDone, onClose }: FormProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string>();
  const attempt = (work: Promise<void>): void => void work.catch((error: unknown) => setProblem(reasonOf(error)));

  async function exportAll(): Promise<void> {
    const definitions = await ask<JsonTable>(feed, "GET", apiPath("definitions"));
    saveFile("definitions.json", `${JSON.stringify(definitions, null, 2)}\n`, "application/json");
    onDone("Exported definitions.json.");
  }

  async function importFile(file: File): Promise<void> {
    if (file.size > MAX_FILE_MEGABYTES * 1e6) throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = asText(bytes);
    if (text === undefined) throw new Error(whyNotText(bytes));
    // The export of a single vhost names none, and goes into the one on view.
    const namesVhosts = /"vhosts?"\s*:/.test(text);
    const path = namesVhosts ? apiPath("definitions") : apiPath("definitions", frame.vhost);
    const unchanged = `${file.name} defines nothing new, so nothing changed. An import leaves a queue or exchange that exists as it is.`;
    await askForChange(feed, ["POST", path, text], unchanged);
    onDone(`Imported ${file.name}.`);
  }

  return (
    <Dialog
      open
      title="Definitions"
      onClose={onClose}
      actions={
        <>
          <Button icon={Upload} onClick={() => picker.current?.click()}>
            Import a file
          </Button>
          <Button icon={Download} variant="primary" onClick={() => attempt(exportAll())}>
            Export
          </Button>
        </>
      }
    >
      <div className={styles.form}>
        <p>
          Exchanges, queues, bindings, policies, vhosts and users, in the JSON that RabbitMQ itself reads and writes.
        </p>
        <Hint>
          Messages are not included. An import adds to what is here, and a file with a mistake changes nothing.
        </Hint>
        <input
          ref={picker}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={(event) => {
            const file = event.target.files?.[0];
            if (file) attempt(importFile(file));
            event.target.value = "";
          }}
        />
        <Problem text={problem} />
      </div>
    </Dialog>
  );
}
