import type { PeerTls } from "../../broker";
import { distinguishedName, type Identity, valuesOf } from "../../x509/identity";

export const LOGIN_SOURCES = ["distinguished_name", "common_name", "subject_alternative_name"] as const;
export const ALT_NAME_TYPES: Record<string, string> = { dns: "DNS", ip: "IP Address", email: "email", uri: "URI" };

/** Where in a client's certificate the name of its user is. */
export interface CertificateLogin {
  from: (typeof LOGIN_SOURCES)[number];
  altNameType?: string;
  altNameIndex?: number;
}

export function clientOf(
  { subject, issuer, altNames }: Pick<Identity, "subject" | "issuer" | "altNames">,
  { from, altNameType = "dns", altNameIndex = 0 }: CertificateLogin,
): PeerTls["client"] {
  const userName = {
    distinguished_name: distinguishedName(subject),
    common_name: valuesOf(subject, "CN").join(","),
    subject_alternative_name: valuesOf(altNames, ALT_NAME_TYPES[altNameType]!)[altNameIndex],
  }[from];
  return { subject: distinguishedName(subject), issuer: distinguishedName(issuer), userName };
}
