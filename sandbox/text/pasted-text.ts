const DEBRIS = new Map([
  ["\u00a0", "a no-break space, as text from a web page does. Type an ordinary space in its place"],
  ["“", 'curly quotes, as text from a word processor does. Type straight ones: "'],
  ["```", "the fence of a Markdown code block. Delete that line"],
]);

/** Ends the message about a file that did not parse, since a parser's own words do not show these causes. */
export function pastedTextHint(text: string): string {
  for (const [index, line] of text.split("\n").entries()) {
    const code = line.split("#", 1)[0]!;
    for (const [mark, advice] of DEBRIS) if (code.includes(mark)) return `\nLine ${index + 1} has ${advice}.`;
  }
  return "";
}
