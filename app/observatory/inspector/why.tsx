import type { ReactNode } from "react";
import type { Cause } from "../../../sandbox/world/causes/cause";
import { Prose } from "../../ui/prose";
import { Section, Sources } from "../parts";
import styles from "./inspector.module.css";

export function Why({ question, cause }: { question: string; cause: Cause | undefined }): ReactNode {
  return (
    cause && (
      <Section title={question}>
        <div className={styles.why} data-cause={cause.id}>
          <p>
            <Prose text={cause.message} />
          </p>
          <Sources sources={cause.sources ?? []} />
        </div>
      </Section>
    )
  );
}
