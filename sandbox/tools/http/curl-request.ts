import { basename } from "pathe";
import { toBase64 } from "../../bytes/base64";
import type { Call } from "../call";
import type { Options } from "../options";
import { splitOnce } from "../../text/split-once";
import { concatBytes, decodeText, encodeText } from "../../bytes/text";
import { ToolError } from "../../shell/tool-error";
import { headerOf, type Header } from "../../containers/http/message";

const BOUNDARY = "------------------------wArReN5b1c9f0e7a3d42c8";

export class CurlError extends ToolError {
  constructor(code: number, message: string) {
    super(`curl: (${code}) ${message}`, code);
  }
}

export interface Address {
  host: string;
  port: number;
  /** The path and query. */
  target: string;
  login?: string;
}

export interface CurlRequest {
  method: string;
  address: Address;
  headers: Header[];
  body?: Uint8Array;
}

export function parseUrl(url: string): Address {
  const match =
    /^(?:([a-z][a-z\d+]*):\/\/)?(?:([^/?]*)@)?(\[[\da-f:]+\]|[^\s/?#:]+)(?::([^/?#]*))?([/?][^\s#]*)?(?:#.*)?$/i.exec(
      url,
    );
  if (!match) throw new CurlError(3, "URL rejected: Malformed input to a URL function");
  const [, scheme = "http", login, host = "", port, target = "/"] = match;
  if (/^https$/i.test(scheme)) throw new CurlError(1, "This machine has no TLS and no internet. Use http://localhost");
  if (!/^http$/i.test(scheme)) throw new CurlError(1, `Protocol "${scheme}" not supported`);
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
    throw new CurlError(3, "URL rejected: Port number was not a decimal number between 0 and 65535");
  }
  return { host, port: Number(port || 80), target: target.replace(/^\?/, "/?"), login: login && percentDecode(login) };
}

function percentDecode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) =>
    decodeText(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16))),
  );
}

function formEncode(text: string): string {
  return encodeURIComponent(text)
    .replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
}

function readFile(call: Call, name: string): Promise<Uint8Array> {
  if (name !== "-" && !call.files.isFile(call.path(name))) throw new CurlError(26, `Failed to open ${name}`);
  return call.bytes(name);
}

async function dataOf(call: Call, options: Options): Promise<Uint8Array | undefined> {
  const pieces: Uint8Array[] = [];
  for (const { name, value } of options.given) {
    if (!/^(d|data-.*|json)$/.test(name)) continue;
    if (pieces.length > 0 && name !== "json") pieces.push(encodeText("&"));
    if (name === "data-urlencode") {
      const [key, content] = splitOnce(value, "=");
      pieces.push(encodeText(content === undefined ? formEncode(key) : `${key && `${key}=`}${formEncode(content)}`));
    } else if (value.startsWith("@") && name !== "data-raw") {
      const bytes = await readFile(call, value.slice(1));
      pieces.push(name === "d" ? encodeText(decodeText(bytes).replace(/[\r\n]/g, "")) : bytes);
    } else pieces.push(encodeText(value));
  }
  return pieces.length > 0 ? concatBytes(pieces) : undefined;
}

async function formOf(call: Call, fields: string[]): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for (const [name, value = ""] of fields.map((field) => splitOnce(field, "="))) {
    const file = value.startsWith("@") ? value.slice(1).split(";")[0]! : undefined;
    const about = file ? `; filename="${basename(file)}"\r\nContent-Type: application/octet-stream` : "";
    pieces.push(encodeText(`--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"${about}\r\n\r\n`));
    pieces.push(file ? await readFile(call, file) : encodeText(value), encodeText("\r\n"));
  }
  return concatBytes([...pieces, encodeText(`--${BOUNDARY}--\r\n`)]);
}

async function contentOf(call: Call, options: Options): Promise<{ body?: Uint8Array; type?: string }> {
  const upload = options.value("T");
  if (upload) return { body: await readFile(call, upload) };
  if (options.has("F")) {
    return { body: await formOf(call, options.values("F")), type: `multipart/form-data; boundary=${BOUNDARY}` };
  }
  const type = options.has("json") ? "application/json" : "application/x-www-form-urlencoded";
  return { body: await dataOf(call, options), type };
}

/** The request that curl's options describe, without `Host`, which a redirect changes. */
export async function buildRequest(call: Call, options: Options, url: string): Promise<CurlRequest> {
  const address = parseUrl(url);
  const content = await contentOf(call, options);
  const body = options.has("G") ? undefined : content.body;
  if (content.body && !body) address.target += (address.target.includes("?") ? "&" : "?") + decodeText(content.body);
  const login = options.value("u") ?? address.login;
  if (login !== undefined && !login.includes(":"))
    throw new CurlError(2, `Give the password too: -u ${login}:PASSWORD`);

  const usual = Object.entries({
    Authorization: login && `Basic ${toBase64(encodeText(login))}`,
    "User-Agent": options.value("A") ?? "curl/8.14.1",
    Accept: options.has("json") ? "application/json" : "*/*",
    "Content-Length": body && String(body.length),
    "Content-Type": body && content.type,
  });
  const given = options
    .values("H")
    .map((header) => splitOnce(header, ":"))
    .map(([name, value = ""]): Header => [name, value.trim()]);
  const headers = [...usual.filter(([name]) => headerOf(given, name) === undefined), ...given];
  const method = options.value("X") ?? (options.has("I") ? "HEAD" : options.has("T") ? "PUT" : body ? "POST" : "GET");
  return { method, address, body, headers: headers.filter((header): header is Header => Boolean(header[1])) };
}
