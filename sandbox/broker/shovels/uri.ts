/** Where a shovel connects. With no host it is the shovel's own node, and with no user there it may do anything. */
export interface ShovelUri {
  isSecure: boolean;
  host: string;
  port: number;
  user: string | undefined;
  password: string;
  vhost: string;
  /** Without the credentials. */
  shown: string;
}

const URI = /^(amqps?):\/\/(?:([^:@/]*)(?::([^@/]*))?@)?([^:/?@]*)(?::(\d+))?(\/[^/?]*)?(\?.*)?$/;

/** Undefined unless it is an AMQP URI. */
export function parseShovelUri(text: string): ShovelUri | undefined {
  const [whole, scheme, user, password = "", host = "", port, path = "", query = ""] = URI.exec(text) ?? [];
  if (!whole) return undefined;
  try {
    return {
      isSecure: scheme === "amqps",
      host,
      port: Number(port ?? 5672),
      user: user === undefined ? undefined : decodeURIComponent(user),
      password: decodeURIComponent(password),
      vhost: path === "" ? "/" : decodeURIComponent(path.slice(1)),
      shown: `${scheme}://${host}${port ? `:${port}` : ""}${path}${query}`,
    };
  } catch {
    return undefined;
  }
}
