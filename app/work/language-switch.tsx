import { useId, type ReactNode } from "react";
import { languageName } from "../../sandbox/languages/languages";
import { useLanguage, useWork } from "./hooks";
import styles from "./work.module.css";

export function LanguageSwitch(): ReactNode {
  const { languages } = useWork().course;
  const [chosen, choose] = useLanguage();
  const group = useId();
  if (languages.length < 2) return null;

  return (
    <div role="radiogroup" aria-label="Language" className={styles.languages}>
      {languages.map((language) => (
        <label key={language}>
          <input type="radio" name={group} checked={language === chosen} onChange={() => choose(language)} />
          {languageName(language)}
        </label>
      ))}
    </div>
  );
}
