export function lines(texts: readonly string[]): string {
  return texts.map((text) => `${text}\n`).join("");
}

/** Left-aligned columns. */
export function table(rows: string[][], gap: number, minimumWidth = 0): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? minimumWidth, cell.length + gap)));
  }
  return lines(
    rows.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("")
        .trimEnd(),
    ),
  );
}

/** Fills as many columns as fit, from top to bottom, as `ls` does. */
export function columns(names: string[], width: number): string {
  const longest = names.reduce((most, name) => Math.max(most, name.length), 0);
  const allFit = names.join("  ").length < width;
  const rowCount = Math.ceil(
    names.length / (allFit ? names.length || 1 : Math.max(1, Math.floor(width / (longest + 2)))),
  );
  return table(
    Array.from({ length: rowCount }, (_, row) => names.filter((_, index) => index % rowCount === row)),
    2,
  );
}
