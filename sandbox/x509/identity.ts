// What a certificate says of its owner, as plain data.

/** Such as `["CN", "localhost"]`, in the certificate's order. */
export type NameParts = [type: string, value: string][];

export interface Identity {
  subject: NameParts;
  issuer: NameParts;
  /** Such as `["DNS", "localhost"]` or `["IP Address", "127.0.0.1"]`. */
  altNames: NameParts;
  /** Such as `Jan  1 09:00:00 2026 GMT`. */
  notBefore: string;
  notAfter: string;
  version: number;
  serial: string;
  fingerprints: { sha1: string; sha256: string };
  /** The whole certificate, in base64. */
  der: string;
}

type Named = Pick<Identity, "subject" | "altNames">;

export function valuesOf(parts: NameParts, type: string): string[] {
  return parts.filter(([each]) => each === type).map(([, value]) => value);
}

export function isAddress(host: string): boolean {
  return /^\d+(\.\d+){3}$|:/.test(host);
}

/** The common name counts only where there is no DNS name, and never for an address. */
export function hostNamesOf({ subject, altNames }: Named): string[] {
  const names = valuesOf(altNames, "DNS");
  return names.length > 0 ? names : valuesOf(subject, "CN");
}

export function coversHost(identity: Named, host: string): boolean {
  const wanted = host.toLowerCase().replace(/\.$/, "");
  if (isAddress(wanted)) return valuesOf(identity.altNames, "IP Address").some((each) => each.toLowerCase() === wanted);
  // A star stands for one label, and needs two after it.
  const starred = wanted.replace(/^[^.]+(?=\.[^.]+\.)/, "*");
  return hostNamesOf(identity).some((name) => [wanted, starred].includes(name.toLowerCase()));
}

/** As OpenSSL prints a name: `O = Shop, CN = billing`. */
export function oneLine(parts: NameParts): string {
  return parts.map(([type, value]) => `${type} = ${/[,+]/.test(value) ? `"${value}"` : value}`).join(", ");
}

/** As RFC 4514 and RabbitMQ write a name: `CN=billing,O=Shop`. */
export function distinguishedName(parts: NameParts): string {
  const escape = (value: string): string => value.replace(/[,+"\\<>;]|^[ #]| $/g, "\\$&");
  return parts
    .map(([type, value]) => `${type === "emailAddress" ? "EMAILADDRESS" : type}=${escape(value)}`)
    .toReversed()
    .join(",");
}
