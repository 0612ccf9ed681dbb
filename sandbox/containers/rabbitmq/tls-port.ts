import type { PeerTls } from "../../broker";
import { decodeText } from "../../bytes/text";
import type { FileSystem } from "../../kernel/file-system";
import { CIPHERS, TLS_VERSIONS } from "../../kernel/tls/protocol";
import type { TlsServerOptions } from "../../kernel/tls/server";
import { ToolError } from "../../shell/tool-error";
import { clientOf } from "./certificate-login";
import type { Settings } from "./settings";

const FILE_KEYS = ["cacertfile", "certfile", "keyfile"].map((name) => `ssl_options.${name}`);

/** RabbitMQ only looks for the files when it starts. What is in them shows at the first handshake. */
export function checkTlsSettings({ values, tls }: Settings, files: FileSystem): void {
  for (const key of FILE_KEYS) {
    const path = values.get(key);
    if (path === undefined || files.isFile(path)) continue;
    const hint = files.isFolder(path)
      ? " It is a directory, which Docker makes when the file to mount does not exist."
      : "";
    throw new ToolError(`${key} invalid, file does not exist or cannot be read by the node: ${path}.${hint}`);
  }
  if (tls.listeners.size === 0) return;
  if (tls.needsPeerCertificate && !tls.verifiesPeer)
    throw new ToolError("ssl_options.fail_if_no_peer_cert = true needs ssl_options.verify = verify_peer.");
  if (tls.verifiesPeer && !values.has("ssl_options.cacertfile"))
    throw new ToolError("ssl_options.verify = verify_peer needs ssl_options.cacertfile.");
}

export function tlsOptionsOf(
  { values, tls }: Settings,
  files: FileSystem,
  log: (text: string) => void,
  onOpen: (tls: PeerTls) => void,
): TlsServerOptions {
  const [ca, cert, key] = FILE_KEYS.map((name) => {
    const bytes = values.has(name) ? files.read(values.get(name)!) : undefined;
    return bytes && decodeText(bytes);
  });
  return {
    files: { ca, cert, key: key ?? cert, password: values.get("ssl_options.password") },
    versions: TLS_VERSIONS.filter((version) => tls.versions?.has(version.toLowerCase()) ?? true),
    clientCertificate: !tls.verifiesPeer ? "none" : tls.needsPeerCertificate === false ? "optional" : "required",
    depth: tls.depth,
    timeoutMs: tls.handshakeTimeoutMs,
    onOpen: (version, client) =>
      onOpen({ version, cipher: CIPHERS[version], client: client && clientOf(client, tls.login) }),
    onAlert(from, alert, reason) {
      const what = from === "server" ? "generated SERVER" : "received CLIENT";
      log(`TLS server: ${what} ALERT: Fatal - ${alert}${reason ? ` - ${reason}` : ""}`);
    },
  };
}
