const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};

export function interpretEscapes(text: string): string {
  return text.replace(/\\(?:0?([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4})|(.))/g, (whole, ...groups) => {
    const [octal, hex, letter = ""] = groups as (string | undefined)[];
    if (octal) return String.fromCharCode(parseInt(octal, 8));
    return hex ? String.fromCharCode(parseInt(hex.slice(1), 16)) : (ESCAPES[letter] ?? whole);
  });
}
