// Reads extensions, and makes them from the lines of an OpenSSL configuration.

import { AsnConvert, OctetString } from "@peculiar/asn1-schema";
import * as asn from "@peculiar/asn1-x509";
import { splitOnce } from "../text/split-once";
import { X509Error } from "./errors";
import type { NameParts } from "./identity";
import { toDer } from "./pem";

export const EXTENSIONS = {
  basicConstraints: { id: asn.id_ce_basicConstraints, title: "Basic Constraints", type: asn.BasicConstraints },
  keyUsage: { id: asn.id_ce_keyUsage, title: "Key Usage", type: asn.KeyUsage },
  extendedKeyUsage: { id: asn.id_ce_extKeyUsage, title: "Extended Key Usage", type: asn.ExtendedKeyUsage },
  subjectAltName: { id: asn.id_ce_subjectAltName, title: "Subject Alternative Name", type: asn.SubjectAlternativeName },
  subjectKeyIdentifier: {
    id: asn.id_ce_subjectKeyIdentifier,
    title: "Subject Key Identifier",
    type: asn.SubjectKeyIdentifier,
  },
  authorityKeyIdentifier: {
    id: asn.id_ce_authorityKeyIdentifier,
    title: "Authority Key Identifier",
    type: asn.AuthorityKeyIdentifier,
  },
};
export type ExtensionName = keyof typeof EXTENSIONS;
export type ExtensionValues = { [Name in ExtensionName]?: InstanceType<(typeof EXTENSIONS)[Name]["type"]> };

/** In the order of their bits. */
export const KEY_USAGES = {
  digitalSignature: "Digital Signature",
  nonRepudiation: "Non Repudiation",
  keyEncipherment: "Key Encipherment",
  dataEncipherment: "Data Encipherment",
  keyAgreement: "Key Agreement",
  keyCertSign: "Certificate Sign",
  cRLSign: "CRL Sign",
};
export const PURPOSES = {
  serverAuth: { id: asn.id_kp_serverAuth, title: "TLS Web Server Authentication" },
  clientAuth: { id: asn.id_kp_clientAuth, title: "TLS Web Client Authentication" },
  codeSigning: { id: asn.id_kp_codeSigning, title: "Code Signing" },
  emailProtection: { id: asn.id_kp_emailProtection, title: "E-mail Protection" },
};
const ALT_NAMES = [
  { field: "dNSName", spelling: "DNS", title: "DNS" },
  { field: "iPAddress", spelling: "IP", title: "IP Address" },
  { field: "rfc822Name", spelling: "email", title: "email" },
  { field: "uniformResourceIdentifier", spelling: "URI", title: "URI" },
] as const;
const ADDRESS = /^((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}$|^([\da-f]{0,4}:){2,7}[\da-f]{0,4}$/i;

export function nameOfExtension({ extnID }: asn.Extension): ExtensionName | undefined {
  return (Object.keys(EXTENSIONS) as ExtensionName[]).find((name) => EXTENSIONS[name].id === extnID);
}

export function readExtensions(extensions: asn.Extension[]): ExtensionValues {
  return Object.fromEntries(
    extensions.flatMap((extension) => {
      const name = nameOfExtension(extension);
      return name ? [[name, AsnConvert.parse<object>(extension.extnValue.buffer, EXTENSIONS[name].type)]] : [];
    }),
  );
}

export function altNamesOf({ subjectAltName }: ExtensionValues): NameParts {
  return Array.from(subjectAltName ?? []).flatMap((name) =>
    ALT_NAMES.filter(({ field }) => name[field]).map(({ field, title }): NameParts[number] => [title, name[field]!]),
  );
}

export function toExtension(name: ExtensionName, value: object, critical = false): asn.Extension {
  return new asn.Extension({ extnID: EXTENSIONS[name].id, critical, extnValue: new OctetString(toDer(value)) });
}

function invalid(item: string, hint: string): never {
  throw new X509Error("malformed", `"${item}" is not understood. ${hint}`);
}

function altName(item: string): asn.GeneralName {
  const [kind, value = ""] = splitOnce(item, ":").map((part) => part?.trim());
  const { field } = ALT_NAMES.find(({ spelling }) => spelling === kind?.replace(/\..*/, "")) ?? {};
  if (field && value && (field !== "iPAddress" || ADDRESS.test(value))) return new asn.GeneralName({ [field]: value });
  return invalid(item, "Write a name as DNS:localhost, and an address as IP:127.0.0.1");
}

function basicConstraints(items: string[]): asn.BasicConstraints {
  const value = new asn.BasicConstraints();
  for (const item of items) {
    const [, isCa, length] = /^(?:CA\s*:\s*(true|false)|pathlen\s*:\s*(\d+))$/i.exec(item) ?? [];
    if (isCa) value.cA = isCa.toLowerCase() === "true";
    else value.pathLenConstraint = length ? Number(length) : invalid(item, "Write CA:TRUE, CA:FALSE or pathlen:0");
  }
  return value;
}

function usageBit(item: string): number {
  const names = Object.keys(KEY_USAGES);
  return names.includes(item) ? 1 << names.indexOf(item) : invalid(item, `There are ${names.join(", ")}`);
}

function purposeId(item: string): string {
  if (Object.hasOwn(PURPOSES, item)) return PURPOSES[item as keyof typeof PURPOSES].id;
  return /^[012](\.\d+)+$/.test(item) ? item : invalid(item, `There are ${Object.keys(PURPOSES).join(", ")}`);
}

const MAKERS: Partial<Record<string, (items: string[]) => object>> = {
  basicConstraints,
  keyUsage: (items) => new asn.KeyUsage(items.reduce((bits, item) => bits | usageBit(item), 0)),
  extendedKeyUsage: (items) => new asn.ExtendedKeyUsage(items.map(purposeId)),
  subjectAltName: (items) => new asn.SubjectAlternativeName(items.map(altName)),
};

/** Undefined for the key identifiers, which every certificate gets anyway, and for Netscape's, which nothing reads. */
export function makeExtension(name: string, items: string[]): asn.Extension | undefined {
  if (/^((subject|authority)KeyIdentifier|nsComment|nsCertType)$/.test(name)) return undefined;
  if (!Object.hasOwn(MAKERS, name)) invalid(name, `The extensions here are ${Object.keys(EXTENSIONS).join(", ")}`);
  const values = items.filter((item) => item !== "critical");
  if (values.length === 0) invalid(`${name} =`, "It needs a value");
  return toExtension(name as ExtensionName, MAKERS[name]!(values), values.length < items.length);
}
