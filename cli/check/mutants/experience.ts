import type { Answer } from "./make";

/** How much it counts that, with nothing else known, a check kills one mutant in three. */
const GUESS = { chance: 1 / 3, weight: 0.05 };
/** So steep that one near twin outweighs dozens that share a word. */
const LIKENESS_POWER = 4;

/** `queue_declare` and `assertQueue` share a word, so one language's mutants foretell another's. */
function wordsOf({ name }: Answer): Set<string> {
  const words = name.replace(/\.\w+:/, "").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return new Set(words.map((word) => word.toLowerCase()));
}

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return ((2 * shared) / (a.size + b.size)) ** LIKENESS_POWER;
}

/** Which of a lesson's checks killed which mutants. Those with like names mostly die of the same check. */
export class Experience {
  private readonly tries: { check: string; words: Set<string>; killed: boolean }[] = [];

  note(check: string, answer: Answer, killed: boolean): void {
    this.tries.push({ check, words: wordsOf(answer), killed });
  }

  chanceOfKill(check: string, answer: Answer): number {
    const words = wordsOf(answer);
    let kills = GUESS.chance * GUESS.weight;
    let all = GUESS.weight;
    for (const earlier of this.tries.filter((each) => each.check === check)) {
      const weight = likeness(words, earlier.words);
      all += weight;
      if (earlier.killed) kills += weight;
    }
    return kills / all;
  }
}
