import * as z from "zod/mini";
import type { CommandResult } from "../../sandbox/admin/rabbitmqctl";

/** Where `warren ctl` posts its command line, on the UI port. */
export const CTL_PATH = "/ctl";

/** The files are on the caller's side: `file` is the one that the command reads, in base64. */
export const ctlRequestSchema = z.object({ args: z.array(z.string()), file: z.optional(z.base64()) });

export type CtlRequest = z.infer<typeof ctlRequestSchema>;
export type CtlResponse = CommandResult & { written?: string };
