import { isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit, type Document } from "yaml";
import { pastedTextHint } from "../text/pasted-text";
import { ToolError } from "../shell/tool-error";
import { composeSchema, type ComposeDocument } from "./compose-schema";
import { interpolate, type Variables } from "./env-file";

type Path = readonly PropertyKey[];

/** A compose file, interpolated and checked, that can say on which line a setting stands. */
export class ComposeSource {
  readonly content: ComposeDocument;
  readonly warnings: string[] = [];
  private readonly lineCounter = new LineCounter();
  private readonly document: Document;

  constructor(
    private readonly file: string,
    private readonly text: string,
    variables: Variables,
  ) {
    this.document = parseDocument(text, { lineCounter: this.lineCounter, merge: true, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) {
      const cause = error.code === "MULTIPLE_DOCS" ? "only one document is read here. Delete this ---" : error.message;
      throw new ToolError(`${this.placeAt(error.pos[0])}: yaml: ${cause}${pastedTextHint(text)}`);
    }
    visit(this.document, {
      Scalar: (key, node, ancestors) => {
        if (key === "key") return;
        const place = this.placeAt(node.range?.[0] ?? 0);
        const setting = ancestors.at(-3);
        const isVariable = isPair(setting) && isScalar(setting.key) && setting.key.value === "environment";
        if (isVariable && node.type === "PLAIN" && !node.tag && node.value !== null) {
          const typed = node.source!;
          node.value = unquotedValue(typed, node.value);
          if (typeof node.value === "string" && node.value !== typed) {
            this.warnings.push(`${place}: YAML reads ${typed} as ${node.value}. Put it in quotes to keep it.`);
          }
        }
        if (typeof node.value === "string") node.value = interpolate(node.value, variables, place);
      },
    });

    const parsed = composeSchema.safeParse(withoutExtensions(this.toJson()));
    if (parsed.success) {
      this.content = parsed.data;
      this.checkNames();
      return;
    }
    const { issues } = parsed.error;
    const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
    const { path, message } = unknown ?? issues[0]!;
    const setting = path.join(".") || "the file";
    if (!unknown) throw this.error(path, `${setting} ${message}`);
    throw this.error(
      [...path, unknown.keys[0]!],
      `${setting}: additional property '${unknown.keys[0]}' is not allowed. Check its spelling and indentation.`,
    );
  }

  error(path: Path, message: string): ToolError {
    return new ToolError(`${this.placeOf(path)}: ${message}${pastedTextHint(this.text)}`);
  }

  placeOf(path: Path): string {
    if (path.length === 0) return this.file;
    const parent = this.document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : this.document.getIn(path, true);
    return isNode(node) && node.range ? this.placeAt(node.range[0]) : this.placeOf(path.slice(0, -1));
  }

  private checkNames(): void {
    const { services, networks } = this.content;
    for (const [name, service] of Object.entries(services)) {
      const refuse = (path: Path, cause: string): never => {
        throw this.error(["services", name, ...path], `service "${name}" ${cause}: invalid compose project`);
      };
      if (!/^[\w.-]+$/.test(name)) refuse([], 'may have only letters, digits, ".", "_" and "-" in its name');
      // Compose does not look into a service while its profile is off.
      if (service.profiles?.length) continue;
      for (const other of namesIn(service.depends_on)) {
        if (!Object.hasOwn(services, other)) refuse(["depends_on"], `depends on undefined service "${other}"`);
      }
      for (const network of namesIn(service.networks)) {
        if (network === "default" || Object.hasOwn(networks ?? {}, network)) continue;
        refuse(["networks"], `refers to undefined network ${network}`);
      }
    }
  }

  private placeAt(offset: number): string {
    return `${this.file}: line ${this.lineCounter.linePos(offset).line}`;
  }

  private toJson(): unknown {
    try {
      return this.document.toJS();
    } catch (error) {
      // An alias with no anchor, or aliases that multiply without end.
      throw new ToolError(`${this.file}: yaml: ${(error as Error).message}`);
    }
  }
}

function namesIn(setting: string[] | Record<string, unknown> = []): string[] {
  return Array.isArray(setting) ? setting : Object.keys(setting);
}

/** Compose's YAML has octal numbers, digit separators and dates, so an unquoted password may not stay as typed. */
function unquotedValue(typed: string, parsed: unknown): unknown {
  if (/^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(typed)) return `${typed} 00:00:00 +0000 UTC`;
  if (/^\d[\d_]*$/.test(typed)) return String(BigInt(typed.replaceAll("_", "").replace(/^0(?=[0-7]+$)/, "0o")));
  return typeof parsed === "number" ? String(parsed) : parsed;
}

/** Keys that start with `x-` are free for the author, at the top, and inside a service and its health check. */
function withoutExtensions(value: unknown, depth = 0, name = ""): unknown {
  if (depth > (name === "healthcheck" ? 3 : 2)) return value;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => depth === 1 || !key.startsWith("x-"))
      .map(([key, inner]) => [key, withoutExtensions(inner, depth + 1, key)]),
  );
}
