import { normalize } from "pathe";
import * as z from "zod/mini";
import type { FromWorker } from "../kernel/protocol";

// Learner code can post anything on its worker's port.

const MAX_TEXT_LENGTH = 4000;
const text = z.pipe(
  z.string(),
  z.transform((value) => value.slice(0, MAX_TEXT_LENGTH)),
);
const data = z.instanceof(Uint8Array);
const socket = z.int();
const port = z.int();
/** One file, in one folder of the assets. */
const bundle = z.string().check(z.regex(/^[\w-]+\/\w[\w.+-]*$/));
const source = z.optional(z.object({ file: text, line: z.int() }));
const path = z.string().check(
  z.maxLength(1024),
  z.refine((value) => value.startsWith("/") && normalize(value) === value),
);

const change = z.discriminatedUnion("op", [
  z.object({ op: z.enum(["write", "append"]), path, data }),
  z.object({ op: z.enum(["mkdir", "remove"]), path }),
]);

const effects = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("output"), stream: z.enum(["stdout", "stderr"]), data }),
    z.object({ type: z.literal("read-stdin") }),
    z.object({ type: z.literal("file"), change }),
    z.object({ type: z.enum(["resolve", "connect"]), socket, host: text, port, source }),
    z.object({ type: z.literal("listen"), socket, port, host: z.optional(text) }),
    z.object({ type: z.literal("send"), socket, data, source }),
    z.object({ type: z.literal("shutdown"), socket }),
    z.object({ type: z.literal("close"), socket }),
    z.object({ type: z.literal("clock"), now: z.number() }),
    z.object({ type: z.literal("unsupported"), feature: text, source }),
    z.object({ type: z.literal("unsent"), method: text, source }),
  ]),
);

const fromWorker = z.discriminatedUnion("type", [
  z.object({ type: z.literal("effects"), effects }),
  z.object({ type: z.literal("need"), bundles: z.array(bundle).check(z.minLength(1)) }),
  z.object({ type: z.literal("wait"), effects, until: z.nullable(z.number()) }),
  z.object({
    type: z.literal("exit"),
    effects,
    code: z.int(),
    error: z.optional(z.object({ name: text, message: text, source })),
  }),
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("spent"), reason: z.optional(text) }),
]);

export function parseWorkerMessage(message: unknown): FromWorker {
  const parsed = fromWorker.safeParse(message);
  if (parsed.success) return parsed.data;
  return {
    type: "spent",
    reason: `it sent the machine a malformed message (${parsed.error.issues[0]?.path.join(".")})`,
  };
}
