import { CLASS_PATHS } from "../../../sandbox/lesson/class";
import { saveFile } from "../../work/save-file";
import { useFetched, type Fetched } from "../hooks";
import { request, respond } from "../request";

/** How often a live view is fetched. */
export const LIVE_MS = 1000;

export function call<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  return request(method, CLASS_PATHS.instructorApi + path, body);
}

export function useApi<Data>(path: string, everyMs?: number): Fetched<Data> {
  return useFetched(CLASS_PATHS.instructorApi + path, everyMs);
}

/** Leaves out what is empty. */
export function query(values: Record<string, string>): string {
  return `?${new URLSearchParams(Object.entries(values).filter(([, value]) => value !== ""))}`;
}

export async function download(path: string): Promise<void> {
  const response = await respond("GET", CLASS_PATHS.instructorApi + path);
  const [, name = "download"] = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  saveFile(name, await response.blob(), "application/octet-stream");
}
