import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import type { Classroom } from "../classroom";
import { megabytes, refuse } from "../refusal";

/** For a request that holds no work. */
export const SMALL_BODY_BYTES = 2 ** 18;

/** A browser says where a request comes from, and a page cannot change that. A script that says nothing has no victim. */
export function sameOriginOnly(room: Classroom): MiddlewareHandler {
  return (context, next) => {
    const [site, origin] = [context.req.header("Sec-Fetch-Site"), context.req.header("Origin")];
    const own = [room.url.origin, new URL(context.req.url).origin];
    const isOurs = site ? ["same-origin", "none"].includes(site) : origin === undefined || own.includes(origin);
    return isOurs ? next() : refuse(403, "Requests from other sites are refused.");
  };
}

export function limitBody(maxSize: number): MiddlewareHandler {
  return bodyLimit({ maxSize, onError: () => refuse(413, `This request may hold at most ${megabytes(maxSize)}.`) });
}

export function valid<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  return refuse(400, `${path.join(".").slice(0, 200) || "The request"}: ${message}`);
}

export async function jsonOf<Value>(context: Context, schema: z.ZodType<Value>): Promise<Value> {
  const text = await context.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    refuse(400, "The request is not JSON.");
  }
  return valid(schema, json);
}

/** A token bucket for each key. Keys are students or fixed words, and never addresses: a whole class may share one. */
export function rateLimit(burst: number, perSecond: number): (key: string) => void {
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (key) => {
    const now = performance.now();
    const { tokens, at } = buckets.get(key) ?? { tokens: burst, at: now };
    const left = Math.min(burst, tokens + ((now - at) / 1000) * perSecond);
    if (left < 1) refuse(429, "That was too many requests. Wait a few seconds, and try again.");
    buckets.set(key, { tokens: left - 1, at: now });
  };
}
