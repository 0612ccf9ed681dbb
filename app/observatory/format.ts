import type { Json } from "../../sandbox/events/values";

export const formatJson = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));

/** The management UI's name for the nameless exchange. */
export const exchangeName = (name: string): string => (name === "" ? "(AMQP default)" : name);

export function shorten(text: string, length: number): string {
  const characters = Array.from(text.slice(0, length * 2 + 1));
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
