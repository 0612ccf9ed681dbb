import { InvalidArgumentError } from "commander";

/** A parser for an option that takes a whole number. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export const parsePort = wholeNumber(0, 65_535);
export const parseSeed = wholeNumber(0, 2 ** 31 - 1);

/** A shell completes a lesson's folder as `./name/`. */
export function parseSlug(text: string): string {
  return text.replaceAll(/^\.[\\/]|[\\/]+$/g, "");
}

export function parsePoints(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0, such as 100 or 7.5.");
}
