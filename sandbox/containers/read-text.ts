import { asPlainText, whyNotText } from "../bytes/text";
import type { FileSystem } from "../kernel/file-system";
import { ToolError } from "../shell/tool-error";

/** A settings file, the same whichever system saved it. Undefined if it is missing. `name` starts an error. */
export function readText(files: FileSystem, path: string, name = path): string | undefined {
  const bytes = files.read(path);
  if (!bytes) return undefined;
  const text = asPlainText(bytes);
  if (text === undefined) throw new ToolError(`${name}: ${whyNotText(bytes)}`);
  return text;
}
