import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../../sandbox/lesson/site";
import { sitePath } from "../ui/base-path";
import { ButtonLink } from "../ui/button";
import styles from "./course.module.css";
import { Notice, ReloadButton } from "./notice";
import type { SiteData } from "./site-data";

interface LoadedProps<Data> {
  what: string;
  from: SiteData<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows the data once it has come, with an author's errors over it. */
export function Loaded<Data>({ what, from: { data, problems, failed, gone }, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      {data && children(data)}
      {problems && <ProblemList what={what} problems={problems} />}
      {gone && (
        <Notice title={`This ${what} is no longer in the course`} text="It was renamed, or taken out of course.yaml.">
          <ButtonLink variant="primary" href={sitePath("/")}>
            See the lessons
          </ButtonLink>
        </Notice>
      )}
      {failed && (
        <Notice title={`The ${what} could not be downloaded`} text="Your work is safe. Are you online?">
          <ReloadButton />
        </Notice>
      )}
    </>
  );
}

function ProblemList({ what, problems }: { what: string; problems: Problem[] }): ReactNode {
  return (
    <div role="alert" className={styles.problems}>
      <h2>
        <TriangleAlert size={18} aria-hidden /> The {what} has {problems.length === 1 ? "an error" : "errors"}
      </h2>
      <ul>
        {problems.map(({ file, line, message }, index) => (
          <li key={index}>
            <code>{`${file}:${line}`}</code> {message}
          </li>
        ))}
      </ul>
      <p>Save the file, and this page will follow.</p>
    </div>
  );
}
