// Between `warren broker` and its page. Updates come as server-sent events, and each command is a POST of JSON.

import type { ManagementRequest } from "../../admin/http";
import type { Fault } from "../../broker";
import type { LogEvent } from "../../events/log-event";
import type { Note } from "../../events/note";

export const FEED_PATH = "/feed";

export interface FeedUpdate {
  events?: LogEvent[];
  notes?: Note[];
}

export type FeedCommand =
  | { type: "manage"; request: ManagementRequest }
  | { type: "cut"; connection: number }
  | { type: "restart" }
  | { type: "fault"; fault: Fault; node: string };
