import type { Language } from "../languages";
import { javascript } from "./javascript";
import { python } from "./python";
import type { Syntax } from "./syntax";

const SYNTAXES: Record<Language, Syntax> = { python, javascript };

export function syntaxOf(language: Language): Syntax {
  return SYNTAXES[language];
}
