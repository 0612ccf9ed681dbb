import { AttributeTypeAndValue, AttributeValue, Name, RelativeDistinguishedName } from "@peculiar/asn1-x509";
import { X509Error } from "./errors";
import type { NameParts } from "./identity";

const TYPES = [
  ["2.5.4.3", "CN", "commonName"],
  ["2.5.4.4", "SN", "surname"],
  ["2.5.4.5", "serialNumber"],
  ["2.5.4.6", "C", "countryName"],
  ["2.5.4.7", "L", "localityName"],
  ["2.5.4.8", "ST", "stateOrProvinceName"],
  ["2.5.4.9", "street", "streetAddress"],
  ["2.5.4.10", "O", "organizationName"],
  ["2.5.4.11", "OU", "organizationalUnitName"],
  ["2.5.4.42", "GN", "givenName"],
  ["1.2.840.113549.1.9.1", "emailAddress"],
  ["0.9.2342.19200300.100.1.1", "UID", "userId"],
  ["0.9.2342.19200300.100.1.25", "DC", "domainComponent"],
] as const;

export function partsOf(name: Name): NameParts {
  return Array.from(name, (set) => Array.from(set)).flatMap((set) =>
    set.map(({ type, value }): NameParts[number] => [TYPES.find(([id]) => id === type)?.[1] ?? type, value.toString()]),
  );
}

export function isSameName(one: Name, other: Name): boolean {
  return JSON.stringify(partsOf(one)).toLowerCase() === JSON.stringify(partsOf(other)).toLowerCase();
}

function attribute([spelling, text]: NameParts[number]): AttributeTypeAndValue {
  const [type, short] = TYPES.find((names) => names.some((name) => name === spelling)) ?? [];
  if (!type)
    throw new X509Error("malformed", `a name has no part "${spelling}". The usual ones are C, ST, L, O, OU and CN`);
  if (short === "C" && !/^[A-Za-z]{2}$/.test(text))
    throw new X509Error("malformed", `a country is two letters, such as US, and not "${text}"`);
  const isAscii = short === "emailAddress" || short === "DC";
  const encoding = short === "C" || short === "serialNumber" ? "printableString" : isAscii ? "ia5String" : "utf8String";
  return new AttributeTypeAndValue({ type, value: new AttributeValue({ [encoding]: text }) });
}

export function makeName(parts: NameParts): Name {
  return new Name(parts.map((part) => new RelativeDistinguishedName([attribute(part)])));
}
