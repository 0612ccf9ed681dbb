// rabbitmqadmin, which is a client of the management API.

import { toBase64 } from "../../bytes/base64";
import { encodeText } from "../../bytes/text";
import type { Json, JsonTable } from "../../events/values";
import type { ManagementRequest, ManagementResponse } from "../http";
import { isTable, withSortedKeys } from "../json";
import type { CommandResult } from "../rabbitmqctl";
import { AdminError, usageError, type AdminCommand } from "./command";
import { parseAdminCommand } from "./command-line";
import { IN_A_VHOST, JSON_ARGUMENTS, LISTS, OPERATIONS, type Operation } from "./operations";
import { formatGrid, gridOf } from "./tables";

export interface AdminSurroundings {
  env: Record<string, string>;
  /** Undefined if nothing answers. */
  send(
    host: string,
    port: number,
    request: ManagementRequest,
  ): Promise<Pick<ManagementResponse, "status" | "body"> | undefined>;
  /** `-` is standard input. */
  read(path: string): Promise<Uint8Array>;
  write(path: string, text: string): void;
}

const FAILED = { 1: 1, 2: 65 };
const DONE: Record<string, string> = { declare: "declared", delete: "deleted", purge: "purged", close: "closed" };
const HELP = `Usage, in the syntax of version 1 or of version 2:

  rabbitmqadmin [-H HOST] [-P PORT] [-u USER] [-p PASSWORD] [-V VHOST] declare queue name=jobs durable=true
  rabbitmqadmin [-H HOST] [-P PORT] [-u USER] [-p PASSWORD] [-V VHOST] queues declare --name jobs --durable true

Commands: ${[...OPERATIONS.keys()].join(", ")}, export FILE, import FILE
Lists: ${[...LISTS.keys()].join(", ")}
`;

function valueOf(name: string, text: string): Json {
  try {
    return JSON_ARGUMENTS.includes(name) ? (JSON.parse(text) as Json) : text;
  } catch {
    throw new AdminError(`ERROR: Could not parse JSON:\n  ${text}`);
  }
}

function bodyOf({ required = "", defaults = {} }: Operation, values: Map<string, string>): JsonTable {
  const needed = required.split(" ").map((names) => names.split("|"));
  const unknown = [...values.keys()].find((name) => !needed.flat().includes(name) && !Object.hasOwn(defaults, name));
  if (unknown !== undefined) throw usageError(`Argument "${unknown}" is not recognised`);
  const missing = needed.find((names) => !names.some((name) => values.has(name)));
  if (missing) throw usageError(`mandatory argument "${missing.join('" or "')}" is required`);
  const given = Object.entries({ ...defaults, ...Object.fromEntries(values) }).flatMap(
    ([name, text]): [string, Json][] => (text === undefined ? [] : [[name, valueOf(name, text)]]),
  );
  const { queue_type: type, ...body } = Object.fromEntries(given);
  return type === undefined
    ? body
    : { ...body, arguments: { ...(body["arguments"] as JsonTable), "x-queue-type": type } };
}

class Session {
  constructor(
    private readonly command: AdminCommand,
    private readonly around: AdminSurroundings,
  ) {}

  async run(): Promise<string> {
    const { action, words } = this.command;
    if (action === "help") return HELP;
    if (action === "list") return this.list(words[0]!, words.slice(1));
    if (action !== "export" && action !== "import") return this.operate(action);
    const [file] = words;
    if (file === undefined) throw usageError("Exactly one argument required");
    const path = `/definitions${this.inVhost()}`;
    if (action === "import") {
      await this.ask("POST", path, await this.around.read(file));
      return this.remark(
        `Uploaded definitions from "${file}" to ${this.address()[0]}. The import process may take some time. Consult server logs to track progress.`,
      );
    }
    const definitions = await this.ask("GET", path);
    if (file === "-") return `${definitions}\n`;
    this.around.write(file, definitions);
    return this.remark(`Exported definitions for ${this.address()[0]} to "${file}"`);
  }

  private setting(name: string): string | undefined {
    const { settings, version } = this.command;
    const variable = `RABBITMQADMIN_${/^(host|port|vhost)$/.test(name) ? "TARGET_" : ""}${name.toUpperCase().replace("-", "_")}`;
    return settings.get(name) ?? (version === 2 ? this.around.env[variable] : undefined);
  }

  private address(): [host: string, port: number] {
    const [, host, port] = /^http:\/\/([^:/]+)(?::(\d+))?/.exec(this.setting("base-uri") ?? "") ?? [];
    return [host ?? this.setting("host") ?? "localhost", Number(port ?? this.setting("port") ?? 15_672)];
  }

  private inVhost(): string {
    const vhost = this.setting("vhost");
    return vhost === undefined ? "" : `/${encodeURIComponent(vhost)}`;
  }

  /** Version 2 says nothing when all went well. */
  private remark(text: string): string {
    return this.command.version === 1 && !this.command.settings.has("quiet") ? `${text}\n` : "";
  }

  private async ask(method: string, below: string, body?: Uint8Array | string): Promise<string> {
    const login = `${this.setting("username") ?? "guest"}:${this.setting("password") ?? "guest"}`;
    const [[host, port], path] = [this.address(), `/api${below}`];
    const response = await this.around.send(host, port, {
      method,
      path,
      body,
      authorization: `Basic ${toBase64(encodeText(login))}`,
    });
    const isOld = this.command.version === 1;
    const fail = (why: string): AdminError => new AdminError(isOld ? `*** ${why}\n` : why);
    if (!response)
      throw fail(`Could not connect to ${host}:${port}. Is the management plugin enabled, and its port published?`);
    const { status } = response;
    if (status < 300 || (status === 404 && this.command.settings.has("idempotently"))) return response.body;
    if (status === 401) throw fail(`Access refused: ${path}`);
    if (status === 404) throw fail(isOld ? `Not found: ${path}` : "API responded with a 404 Not Found");
    const reason = response.body.startsWith("{") ? (JSON.parse(response.body) as JsonTable)["reason"] : undefined;
    throw fail(typeof reason === "string" ? reason : `Received response ${status} for ${path}\n${response.body}`);
  }

  private async operate(action: string): Promise<string> {
    const operation = OPERATIONS.get(action)!;
    const body = bodyOf(operation, this.command.values);
    if (action === "publish" && body["payload"] === undefined) {
      Object.assign(body, { payload: toBase64(await this.around.read("-")), payload_encoding: "base64" });
    }
    const parts: JsonTable = {
      vhost: this.setting("vhost") ?? "/",
      destination_kind: body["destination_type"] === "exchange" ? "e" : "q",
      ...body,
    };
    const path = operation.path.replaceAll(/\{(\w+)\}/g, (_, name: string) =>
      encodeURIComponent(parts[name] as string),
    );
    const answer = await this.ask(
      operation.method,
      path,
      operation.method === "DELETE" ? undefined : JSON.stringify(body),
    );
    if (action === "get") return this.show(answer, []);
    const [verb = "", type] = action.split(" ");
    if (action !== "publish") return this.remark(`${type} ${DONE[verb]}`);
    const outcome = (JSON.parse(answer) as JsonTable)["routed"] ? "" : " but NOT routed";
    return this.command.version === 1
      ? this.remark(`Message published${outcome}`)
      : `Message published${outcome || " and routed successfully"}\n`;
  }

  private async list(type: string, asked: string[]): Promise<string> {
    const { settings } = this.command;
    const isUsual = asked.length === 0 && !settings.has("depth") && !settings.get("format")?.includes("json");
    const columns = isUsual ? (LISTS.get(type)!.match(/\S+/g) ?? []) : asked;
    const query = [
      columns.length > 0 && `columns=${columns.join(",")}`,
      settings.has("sort") && `sort=${settings.get("sort")}`,
      settings.has("sort-reverse") && "sort_reverse=true",
    ].filter(Boolean);
    const path = `/${type.replace("_", "-")}${IN_A_VHOST.includes(type) ? this.inVhost() : ""}`;
    return this.show(await this.ask("GET", query.length > 0 ? `${path}?${query.join("&")}` : path), columns);
  }

  private show(json: string, columns: string[]): string {
    const { settings, version } = this.command;
    const isPlain = settings.has("non-interactive");
    const format = settings.get("format") ?? (version === 1 ? "table" : isPlain ? "tsv" : "boxed");
    const items = [JSON.parse(json) as JsonTable | JsonTable[]].flat();
    if (format === "raw_json") return `${JSON.stringify(items)}\n`;
    if (format === "pretty_json")
      return `${JSON.stringify(items, (_, value: Json) => (isTable(value) ? withSortedKeys(value) : value), 2)}\n`;
    if (items.length === 0) return this.remark("No items");
    const text = formatGrid(
      format,
      gridOf(items, columns, Number(settings.get("depth") ?? 1)),
      isPlain || settings.has("quiet"),
    );
    if (text === undefined) throw usageError(`Format ${format} not recognised`);
    return text;
  }
}

export async function rabbitmqadmin(argv: string[], around: AdminSurroundings): Promise<CommandResult> {
  let command: AdminCommand | undefined;
  try {
    command = parseAdminCommand(argv);
    return { stdout: await new Session(command, around).run(), stderr: "", exitCode: 0 };
  } catch (error) {
    if (!(error instanceof AdminError)) throw error;
    return { stdout: "", stderr: `${error.message}\n`, exitCode: FAILED[command?.version ?? 1] };
  }
}
