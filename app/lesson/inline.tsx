import { useId, type ComponentProps, type PropsWithChildren, type ReactNode } from "react";
import type { GlossaryEntry } from "../../sandbox/lesson/site";
import { SiteLink } from "../course/navigation";
import { sitePath } from "../ui/base-path";
import { Prose } from "../ui/prose";
import styles from "./article.module.css";
import { useLessonLanguage } from "./use-lesson";

/** The compiler writes addresses within the site from its root. */
export function addressOf(url: string): string {
  return /^\/(?!\/)/.test(url) ? sitePath(url) : url;
}

/** Anything but a lesson opens in a new tab, since leaving would end the student's programs. */
export function Link({ href, children, ...rest }: ComponentProps<"a">): ReactNode {
  if (href && /^(#|\/lessons\/)/.test(href)) {
    return (
      <SiteLink to={href} {...rest}>
        {children}
      </SiteLink>
    );
  }
  return (
    <a href={href && addressOf(href)} target="_blank" rel="noreferrer" {...rest}>
      {children}
    </a>
  );
}

export function Table({ children }: PropsWithChildren): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be in reach of the keyboard
    <div className={styles.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

/** The box of a Markdown task list. */
export function TaskBox({ checked }: { checked?: boolean }): ReactNode {
  return <input type="checkbox" defaultChecked={checked} aria-label="Done" />;
}

export function Lang({ only, children, ...words }: PropsWithChildren<Record<string, ReactNode>>): ReactNode {
  const language = useLessonLanguage();
  if (only) return only === language && children;
  return words[language] && <code>{words[language]}</code>;
}

export function Term({ term, definition, children }: PropsWithChildren<GlossaryEntry>): ReactNode {
  const id = useId();
  return (
    <>
      <button type="button" popoverTarget={id} className={styles.term}>
        {children ?? term}
      </button>
      <span id={id} popover="auto" className={styles.definition}>
        <strong>{term}</strong> <Prose text={definition} />
      </span>
    </>
  );
}
