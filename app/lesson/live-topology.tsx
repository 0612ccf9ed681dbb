import { RotateCcw, Send } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { LiveMachine } from "../../sandbox/host/shared/api";
import type { PropsOf, TopologySetup } from "../../sandbox/lesson/components";
import { declarationsOf, publicationOf } from "../../sandbox/lesson/figure-requests";
import { ask } from "../observatory/management";
import { Picture } from "../observatory/picture";
import { Button, IconButton } from "../ui/button";
import { pageSandbox } from "../workbench/sandbox";
import styles from "./figures.module.css";

async function declare(machine: LiveMachine, setup: TopologySetup): Promise<void> {
  for (const { request } of declarationsOf(setup)) await ask(machine, request.method, request.path, request.body);
}

/** Resolves to what became of the message. */
async function publish(machine: LiveMachine, message: PropsOf<"Publish">): Promise<string> {
  const { method, path, body } = publicationOf(message).request;
  return (await ask<{ routed: boolean }>(machine, method, path, body)).routed ? "" : "No queue took that message.";
}

export function LiveTopology({ setup }: { setup: TopologySetup }): ReactNode {
  // The setup is that of the first render; a changed one comes with a new key.
  const [run, setRun] = useState({ setup });
  const [machine, setMachine] = useState<LiveMachine>();
  const [outcome, setOutcome] = useState("");
  const showFailure = (error: Error): void => setOutcome(error.message);

  useEffect(() => {
    const started = pageSandbox().startMachine({ files: {}, broker: "running" });
    declare(started, run.setup).then(
      () => setMachine(started),
      (error: Error) => setOutcome(error.message),
    );
    return () => started.dispose();
  }, [run]);

  function startAgain(): void {
    setMachine(undefined);
    setOutcome("");
    setRun({ setup });
  }

  return (
    <>
      <div className={styles.picture}>{machine && <Picture feed={machine} publications={run.setup.publishes} />}</div>
      <div className={styles.publishes}>
        {setup.publishes.map((message, index) => (
          <Button
            key={index}
            size="small"
            icon={Send}
            disabled={!machine}
            onClick={() => void publish(machine!, message).then(setOutcome, showFailure)}
          >
            {message.label ?? `Publish ${message.key}`}
          </Button>
        ))}
        {setup.publishes.length > 0 && (
          <IconButton size="small" icon={RotateCcw} label="Start again" onClick={startAgain} />
        )}
        <output>{outcome}</output>
      </div>
    </>
  );
}
