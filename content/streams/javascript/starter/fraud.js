import { readFileSync } from "node:fs";

/** What the model in the file MODEL.json makes of a payment. */
export function judge(model, payment) {
  const { limit } = JSON.parse(readFileSync(`${model}.json`, "utf8"));
  return payment.amount > limit ? "suspect" : "fine";
}
