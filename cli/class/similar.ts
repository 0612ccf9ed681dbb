// Finds hand-ins that have much code in common which few others have. Code is compared as runs of tokens, in which
// every variable and every text is alike, so that renaming, comments and layout hide nothing.

import { setImmediate } from "node:timers/promises";
import { languageOfFile } from "../../sandbox/languages/languages";
import { syntaxOf } from "../../sandbox/languages/syntax/syntaxes";
import type { Person, SimilarPair } from "../../sandbox/lesson/class";
import type { Files } from "../../sandbox/lesson/files";
import { pushTo } from "../grade/groups";
import type { Classroom } from "./classroom";
import type { Lesson } from "./course";

const RUN_LENGTH = 12;
/** A pair is listed if it shares this many uncommon runs, and they are this much of the smaller one's. */
const UNUSUAL = { runs: 30, share: 0.6 };
/** A run is common if more students have it than this share of the class, within these bounds. */
const COMMON = { share: 0.1, fewest: 4, most: 30 };
const MOST_CHARACTERS = 100_000;
const MOST_PAIRS = 100;

function tokensOf(file: string, text: string): string[] {
  const language = languageOfFile(file);
  if (!language) return [];
  const syntax = syntaxOf(language);
  const tokens: string[] = [];
  syntax.parse(text, file).iterate({
    enter({ name, node, from, to }) {
      if (name.endsWith("Comment") || name === ";") return false;
      if (node.firstChild && !syntax.nodes.text.includes(name)) return true;
      tokens.push(/^Variable|String$/.test(name) ? name : text.slice(from, to));
      return false;
    },
  });
  return tokens;
}

function runsOf(files: Files): Set<string> {
  const runs = new Set<string>();
  let room = MOST_CHARACTERS;
  for (const [file, content] of Object.entries(files)) {
    if (typeof content !== "string" || !languageOfFile(file) || content.length > room) continue;
    room -= content.length;
    const tokens = tokensOf(file, content);
    for (let end = RUN_LENGTH; end <= tokens.length; end++) runs.add(tokens.slice(end - RUN_LENGTH, end).join(" "));
  }
  return runs;
}

export async function similarPairs(room: Classroom, lesson: Lesson): Promise<SimilarPair[]> {
  const givenFiles = [...Object.values(lesson.code).map(({ starter }) => starter), ...Object.values(lesson.solutions)];
  const given = new Set(givenFiles.flatMap((files) => [...runsOf(files)]));
  const authors: (Person & { uncommon: number })[] = [];
  const holders = new Map<string, number[]>();
  for (const { id, name } of room.students.all()) {
    const handIn = room.handIns.counting(id, lesson.slug);
    if (!handIn) continue;
    for (const run of runsOf(room.handIns.filesOf(handIn))) if (!given.has(run)) pushTo(holders, run, authors.length);
    authors.push({ id, name, uncommon: 0 });
    await setImmediate();
  }

  const mostHolders = Math.min(COMMON.most, Math.max(COMMON.fewest, authors.length * COMMON.share));
  const shared = new Map<number, number>();
  for (const indexes of holders.values()) {
    if (indexes.length > mostHolders) continue;
    for (const [position, a] of indexes.entries()) {
      authors[a]!.uncommon++;
      for (const b of indexes.slice(position + 1)) {
        const pair = a * authors.length + b;
        shared.set(pair, (shared.get(pair) ?? 0) + 1);
      }
    }
  }
  const pairs = [...shared].flatMap(([pair, runs]): SimilarPair[] => {
    const [a, b] = [authors[Math.floor(pair / authors.length)]!, authors[pair % authors.length]!];
    const share = runs / Math.min(a.uncommon, b.uncommon);
    const students = [a, b].map(({ id, name }) => ({ id, name })) as [Person, Person];
    return runs >= UNUSUAL.runs && share >= UNUSUAL.share ? [{ students, share }] : [];
  });
  return pairs.sort((a, b) => b.share - a.share).slice(0, MOST_PAIRS);
}
