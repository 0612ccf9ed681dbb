// `paths` and `needs` in course.yaml, which refer to lessons by name.

import { closest, distance } from "fastest-levenshtein";
import type { CourseConfig } from "../../sandbox/lesson/schemas";

/** `at` leads to a key or an item of course.yaml. */
interface Fault {
  at: PropertyKey[];
  message: string;
}

const TYPING_SLIPS = 3;

function unknownLesson(name: string, slugs: string[]): string {
  const nearest = slugs.length > 0 ? closest(name.toLowerCase(), slugs) : undefined;
  const isNear = nearest !== undefined && distance(name.toLowerCase(), nearest) <= TYPING_SLIPS;
  return `no chapter lists a lesson "${name}"${isNear ? `. Did you mean ${nearest}?` : ""}`;
}

/** `objection` says what else is wrong with a lesson that exists, and is named for the first time. */
function faultsInList(
  at: PropertyKey[],
  names: string[],
  slugs: string[],
  objection: (slug: string, index: number) => string | undefined,
): Fault[] {
  return names.flatMap((name, index) => {
    let message: string | undefined;
    if (!slugs.includes(name)) message = unknownLesson(name, slugs);
    else if (names.indexOf(name) < index) message = `${name} is in this list twice`;
    else message = objection(name, index);
    return message === undefined ? [] : { at: [...at, index], message };
  });
}

/** A lesson needs only earlier ones, so reading in order always works, and needs cannot go round in a circle. */
export function faultsInPathsAndNeeds(config: CourseConfig, slugs: string[]): Fault[] {
  const needs = new Map(Object.entries(config.needs));
  const inNeeds = [...needs].flatMap(([slug, needed]) => {
    if (!slugs.includes(slug)) return { at: ["needs", slug], message: unknownLesson(slug, slugs) };
    return faultsInList(["needs", slug], needed, slugs, (other) => {
      if (other === slug) return `${slug} cannot need itself`;
      const isLater = slugs.indexOf(other) > slugs.indexOf(slug);
      return isLater ? `${slug} needs ${other}, which the chapters list after it` : undefined;
    });
  });
  const inPaths = config.paths.flatMap(({ lessons }, path) =>
    faultsInList(["paths", path, "lessons"], lessons, slugs, (slug, index) => {
      const late = needs.get(slug)?.find((other) => lessons.indexOf(other) > index);
      return late && `${slug} needs ${late}, which this path lists after it`;
    }),
  );
  return [...inPaths, ...inNeeds];
}
