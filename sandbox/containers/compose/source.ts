import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { Document, Pair, Scalar } from "yaml";
import { ToolError } from "../../shell/tool-error";
import { pastedTextHint } from "../../text/pasted-text";
import { interpolate, type Variables } from "../env-file";
import { splitCommand } from "../syntax";
import { composeSchema, type ComposeDocument } from "./schema";

export type Path = readonly PropertyKey[];

/** One compose file, interpolated and checked, that can say on which line a setting stands. */
export class ComposeSource {
  readonly content: ComposeDocument;
  readonly warnings: string[] = [];
  /** Settings marked `!reset` or `!override`: what earlier files say of them does not count. */
  readonly replaced: string[][] = [];
  private readonly lineCounter = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly file: string,
    private readonly text: string,
    private readonly variables: Variables,
  ) {
    this.document = parseDocument(text, { lineCounter: this.lineCounter, merge: true, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) {
      const cause = error.code === "MULTIPLE_DOCS" ? "only one document is read here. Delete this ---" : error.message;
      throw new ToolError(`${this.placeAt(error.pos[0])}: yaml: ${cause}${pastedTextHint(text)}`);
    }
    visit(this.document, {
      Pair: (_, pair, ancestors) => {
        const tag = isNode(pair.value) ? pair.value.tag : undefined;
        if (tag === "!reset" || tag === "!override") this.replaced.push(keysOf([...ancestors, pair]));
        return tag === "!reset" ? visit.REMOVE : undefined;
      },
      Scalar: (key, node, ancestors) => {
        if (key !== "key") this.readValue(node, keysOf(ancestors), isSeq(ancestors.at(-1)));
      },
    });
    this.content = this.validate();
  }

  error(path: Path, message: string): ToolError {
    return new ToolError(`${this.placeOf(path)}: ${message}${pastedTextHint(this.text)}`);
  }

  has(path: Path): boolean {
    return this.document.hasIn(path);
  }

  placeOf(path: Path): string {
    if (path.length === 0) return this.file;
    const parent = this.document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : this.document.getIn(path, true);
    return isNode(node) && node.range ? this.placeAt(node.range[0]) : this.placeOf(path.slice(0, -1));
  }

  private readValue(node: Scalar, keys: string[], inList: boolean): void {
    const place = this.placeAt(node.range?.[0] ?? 0);
    const isVariable = !inList && (keys.at(-2) === "environment" || keys[0]?.startsWith("x-"));
    if (isVariable && node.type === "PLAIN" && !node.tag && node.value !== null) {
      const typed = node.source!;
      const value = unquotedValue(typed, node.value);
      if (typeof value === "string" && value !== typed) {
        this.warnings.push(`${place}: YAML reads ${typed} as ${value}. Put it in quotes to keep it.`);
        node.value = value;
      } else if (!Number.isSafeInteger(node.value)) node.value = value;
    }
    if (typeof node.value !== "string") return;
    const value = (node.value = interpolate(node.value, this.variables, place));
    const dropped =
      !inList && keys.length === 3 && /^(command|entrypoint)$/.test(keys[2]!) && splitCommand(value)?.rest;
    if (dropped) {
      this.warnings.push(
        `${place}: no shell reads ${keys[2]}, so Compose drops "${dropped}". Write it as: sh -c "..."`,
      );
    }
  }

  private validate(): ComposeDocument {
    const parsed = composeSchema.safeParse(withoutExtensions(this.toJson()));
    if (parsed.success) return parsed.data;
    const { issues } = parsed.error;
    const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
    const { path, message } = unknown ?? issues[0]!;
    const setting = path.join(".") || "the file";
    if (!unknown) throw this.error(path, message.startsWith(": ") ? message.slice(2) : `${setting} ${message}`);
    throw this.error(
      [...path, unknown.keys[0]!],
      `${setting}: additional property '${unknown.keys[0]}' is not allowed. Check its spelling and indentation.`,
    );
  }

  private placeAt(offset: number): string {
    return `${this.file}: line ${this.lineCounter.linePos(offset).line}`;
  }

  private toJson(): unknown {
    try {
      // A file with many services may use one anchor in each.
      return this.document.toJS({ maxAliasCount: 1000 });
    } catch (error) {
      // An alias with no anchor, or aliases that multiply without end.
      throw new ToolError(`${this.file}: yaml: ${(error as Error).message}`);
    }
  }
}

function keysOf(ancestors: readonly unknown[]): string[] {
  return ancestors.filter((node): node is Pair<Scalar> => isPair(node)).map(({ key }) => String(key.value));
}

/** Compose's YAML has octal numbers, digit separators and dates, so an unquoted password may not stay as typed. */
function unquotedValue(typed: string, parsed: unknown): unknown {
  if (/^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(typed)) return `${typed} 00:00:00 +0000 UTC`;
  if (/^\d[\d_]*$/.test(typed)) return String(BigInt(typed.replaceAll("_", "").replace(/^0(?=[0-7]+$)/, "0o")));
  return typeof parsed === "number" ? String(parsed) : parsed;
}

/** Keys that start with `x-` are free for the author, except where keys are names. */
function withoutExtensions(value: unknown, depth = 0, name = ""): unknown {
  if (depth > (/^(healthcheck|build)$/.test(name) ? 3 : 2)) return value;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => depth === 1 || !key.startsWith("x-"))
      .map(([key, inner]) => [key, withoutExtensions(inner, depth + 1, key)]),
  );
}
