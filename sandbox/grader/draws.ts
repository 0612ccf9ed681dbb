import type { Random } from "../time/random";

const CONSONANTS = "bdfgklmprstvz";
const VOWELS = "aeiou";
const WORD_SYLLABLES = 4;
const WORDS = new RegExp(`\\b([${CONSONANTS}][${VOWELS}]){${WORD_SYLLABLES}}\\b`, "g");
const NUMBERS = /\d+(?:[,_]\d{3}\b)*/g;
/** Numbers that are the text's layout, and no example: those of a list's items. */
const LIST_MARKERS = /^[ \t]*\d+\. /gm;

/** All in a lesson's text that a check could draw. */
export function examplesIn(text: string): string[] {
  const numbers = text.replaceAll(LIST_MARKERS, "").match(NUMBERS) ?? [];
  // 100,200 may be one number or two.
  const readings = numbers.flatMap((number) => [number.replaceAll(/\D/g, ""), ...number.split(/\D/)]);
  return [
    ...new Set([...readings.map((digits) => String(Number(digits))), ...(text.toLowerCase().match(WORDS) ?? [])]),
  ];
}

/** A check's seeded inputs. They avoid the lesson's examples, so that a program which hard-codes one is never lucky. */
export class Draws {
  private readonly words = new Set<string>();

  constructor(
    readonly random: Random,
    private readonly examples: Set<string>,
  ) {}

  word(): string {
    const syllable = (): string => this.random.pick(CONSONANTS) + this.random.pick(VOWELS);
    const word = Array.from({ length: WORD_SYLLABLES }, syllable).join("");
    if (this.examples.has(word) || this.words.has(word)) return this.word();
    this.words.add(word);
    return word;
  }

  /** All different. Examples are drawn only once the range has nothing else left. */
  numbers(amount: number, min: number, max: number): number[] {
    const size = max - min + 1;
    if (!(amount <= size)) throw new RangeError(`There are not ${amount} whole numbers from ${min} to ${max}.`);
    const examples = new Set([...this.examples].map(Number).filter((number) => number >= min && number <= max));
    const drawn = new Set<number>();
    while (drawn.size < amount) {
      const number = this.random.integer(min, max);
      if (!examples.has(number) || drawn.size >= size - examples.size) drawn.add(number);
    }
    return [...drawn];
  }
}
