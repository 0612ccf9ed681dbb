import { readFileSync } from "node:fs";
import type { Figure } from "./figure";

export function residentMiB({ pid }: { pid: number }): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

/** `values` are Warren's and RabbitMQ's. */
export function compared(work: string, unit: string, values: number[], factor?: number): Figure {
  const [value, real] = values as [number, number];
  const advantage = unit.endsWith("/s") ? value / real : real / value;
  const target = factor ? { text: `${factor}× better`, met: advantage >= factor } : undefined;
  return { work, value, unit, baseline: { name: "RabbitMQ", value: real }, target };
}
