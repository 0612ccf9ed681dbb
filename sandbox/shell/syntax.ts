import { forEachChild, parse, type ParsedScript, type ParseError, type SyntaxNode } from "unbash";
import { ShellError } from "./errors";

function inspect(source: string): { script: ParsedScript; errors: ParseError[]; openHereDocument: boolean } {
  const script = parse(source);
  const errors: ParseError[] = [];
  let openHereDocument = false;
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Script") errors.push(...(node.errors ?? []));
    if (node.type === "HereDoc" && node.delimiter && !node.closing) openHereDocument = true;
    forEachChild(node, visit);
  };
  visit(script);
  return { script, errors, openHereDocument };
}

/** `file` names the script in a syntax error. */
export function parseScript(source: string, file?: string): ParsedScript {
  const { script, errors } = inspect(source);
  const [error] = errors;
  if (!error) return script;
  const place = file ? `${file}: line ${source.trimEnd().slice(0, error.pos).split("\n").length}: ` : "";
  const cause = error.message.startsWith("unexpected") ? ` near ${error.message}` : `: ${error.message}`;
  throw new ShellError(`${place}syntax error${cause}`, 2);
}

/** Whether more lines could complete what has been typed. */
export function isUnfinished(source: string): boolean {
  const { script, errors, openHereDocument } = inspect(source);
  if (errors.some((error) => error.message.startsWith("unexpected"))) return false;
  if (openHereDocument || endsInBackslash(source, script)) return true;
  const last = errors.at(-1);
  if (!last || last.message === "expected redirect target") return false;
  return errors.some((error) => error.message.startsWith("unterminated")) || last.pos >= source.trimEnd().length;
}

function endsInBackslash(source: string, script: ParsedScript): boolean {
  let backslashes = 0;
  while (source.at(-1 - backslashes) === "\\") backslashes++;
  const afterLastCommand = source.slice(script.commands.at(-1)?.end ?? 0);
  return backslashes % 2 === 1 && !afterLastCommand.includes("#");
}

/** Writes `text` so that the shell reads it back as one word. */
export function quote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
