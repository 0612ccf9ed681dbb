import { useId, type ReactNode } from "react";
import { languageName } from "../../sandbox/languages/languages";
import { useCourse } from "../course/use-course";
import nativeStyles from "../native/native.module.css";
import { useNativeChoice } from "../native/use-native";
import { useLanguage, useWork } from "./hooks";
import styles from "./work.module.css";

export function LanguageSwitch(): ReactNode {
  const { languages } = useWork().course;
  const [chosen, choose] = useLanguage();
  const group = useId();
  const { nativeLanguages = [] } = useCourse();
  const [native, chooseNative] = useNativeChoice();
  if (languages.length + nativeLanguages.length < 2) return null;

  return (
    <div role="radiogroup" aria-label="Language" className={styles.languages}>
      {languages.map((language) => (
        <label key={language}>
          <input
            type="radio"
            name={group}
            checked={!native && language === chosen}
            onChange={() => {
              choose(language);
              if (native) chooseNative("");
            }}
          />
          {languageName(language)}
        </label>
      ))}
      {nativeLanguages.length > 0 && (
        <select
          aria-label="On your own computer"
          className={nativeStyles.choice}
          data-chosen={native !== ""}
          value={native}
          onChange={(event) => chooseNative(event.target.value)}
        >
          <option value="" hidden>
            More
          </option>
          {nativeLanguages.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
