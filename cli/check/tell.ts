import { styleText } from "node:util";

/** Prints whether a claim holds, with details beneath it. */
export function tell(holds: boolean | "warning", claim: string, details: string[]): void {
  const sign = holds === "warning" ? styleText("yellow", "!") : holds ? styleText("green", "✓") : styleText("red", "✗");
  console.log([`${sign} ${claim}`, ...details.map((text) => text.replaceAll(/^/gm, "    "))].join("\n"));
}
