// The layout of OpenSSL's `-text`.

import type { Extension, SubjectPublicKeyInfo } from "@peculiar/asn1-x509";
import { type Certificate, identityOf, type Request, withColons } from "./certificate";
import { altNamesOf, EXTENSIONS, type ExtensionName, KEY_USAGES, nameOfExtension, PURPOSES } from "./extensions";
import { oneLine } from "./identity";
import { curveOf, rsaKeyIn } from "./keys";
import { partsOf } from "./names";
import { toDer, toPem } from "./pem";
import { numberIn } from "./rsa";
import { algorithmName } from "./signatures";

function indent(lines: string[], levels = 1): string[] {
  return lines.map((line) => "    ".repeat(levels) + line);
}

function dump(bytes: ArrayBuffer | Uint8Array, perLine: number): string[] {
  return indent(withColons(new Uint8Array(bytes)).match(new RegExp(`.{1,${perLine * 3}}`, "g")) ?? []);
}

function keyId(id: { buffer: ArrayBuffer } | undefined): string {
  return withColons(new Uint8Array(id?.buffer ?? [])).toUpperCase();
}

const VALUES: Record<ExtensionName, (owner: Request) => string[]> = {
  basicConstraints: ({ basicConstraints }) => [
    `CA:${basicConstraints!.cA ? "TRUE" : "FALSE"}`,
    ...(basicConstraints!.pathLenConstraint === undefined ? [] : [`pathlen:${basicConstraints!.pathLenConstraint}`]),
  ],
  keyUsage: ({ keyUsage }) => Object.values(KEY_USAGES).filter((_, bit) => keyUsage!.toNumber() & (1 << bit)),
  extendedKeyUsage: ({ extendedKeyUsage }) =>
    Array.from(extendedKeyUsage!, (id) => Object.values(PURPOSES).find((each) => each.id === id)?.title ?? id),
  subjectAltName: (owner) => altNamesOf(owner).map((parts) => parts.join(":")),
  subjectKeyIdentifier: ({ subjectKeyIdentifier }) => [keyId(subjectKeyIdentifier)],
  authorityKeyIdentifier: ({ authorityKeyIdentifier }) => [keyId(authorityKeyIdentifier!.keyIdentifier)],
};

/** All, or those with these names. */
export function printExtensions(owner: Request, names?: string[]): string[] {
  return owner.extensions.flatMap((extension: Extension) => {
    const name = nameOfExtension(extension);
    if (names && !names.includes(name ?? "")) return [];
    return [
      `${name ? `X509v3 ${EXTENSIONS[name].title}` : extension.extnID}: ${extension.critical ? "critical" : ""}`,
      ...(name ? indent([VALUES[name](owner).join(", ")]) : dump(extension.extnValue.buffer, 18)),
    ];
  });
}

function keyLines(publicKey: SubjectPublicKeyInfo): [algorithm: string, details: string[]] {
  const curve = curveOf(publicKey.algorithm);
  if (curve) {
    const names = [`ASN1 OID: ${curve.name}`, `NIST CURVE: ${curve.nistName}`];
    return [
      "id-ecPublicKey",
      [`Public-Key: (${curve.bits} bit)`, "pub:", ...dump(publicKey.subjectPublicKey, 15), ...names],
    ];
  }
  const { modulus, publicExponent } = rsaKeyIn(publicKey);
  const [bits, exponent] = [numberIn(modulus).toString(2).length, numberIn(publicExponent)];
  const last = `Exponent: ${exponent} (0x${exponent.toString(16)})`;
  return ["rsaEncryption", [`Public-Key: (${bits} bit)`, "Modulus:", ...dump(modulus, 15), last]];
}

function subjectLines({ subject, publicKey }: Request): string[] {
  const [algorithm, details] = keyLines(publicKey);
  const key = [`Public Key Algorithm: ${algorithm}`, ...indent(details)];
  return [`Subject: ${oneLine(partsOf(subject))}`, "Subject Public Key Info:", ...indent(key)];
}

function frame(title: string, { algorithm, signature }: Request, data: string[]): string[] {
  const signed = [`Signature Algorithm: ${algorithmName(algorithm)}`, "Signature Value:", ...dump(signature, 18)];
  return [title, ...indent(["Data:", ...indent(data), ...signed])];
}

export function printCertificate(certificate: Certificate): string[] {
  const { version, serial, extensions } = certificate;
  const identity = identityOf(certificate);
  return frame("Certificate:", certificate, [
    `Version: ${version} (0x${version - 1})`,
    ...(serial < 2n ** 63n
      ? [`Serial Number: ${serial} (0x${serial.toString(16)})`]
      : ["Serial Number:", ...indent([identity.serial.toLowerCase().replace(/..(?!$)/g, "$&:")])]),
    `Signature Algorithm: ${algorithmName(certificate.algorithm)}`,
    `Issuer: ${oneLine(identity.issuer)}`,
    "Validity",
    ...indent([`Not Before: ${identity.notBefore}`, `Not After : ${identity.notAfter}`]),
    ...subjectLines(certificate),
    ...(extensions.length > 0 ? ["X509v3 extensions:", ...indent(printExtensions(certificate))] : []),
  ]);
}

export function printRequest(request: Request): string[] {
  const extensions = printExtensions(request);
  return frame("Certificate Request:", request, [
    "Version: 1 (0x0)",
    ...subjectLines(request),
    "Attributes:",
    ...indent([...(extensions.length > 0 ? [] : ["(none)"]), "Requested Extensions:", ...indent(extensions)]),
  ]);
}

export function modulusOf(publicKey: SubjectPublicKeyInfo): string {
  if (curveOf(publicKey.algorithm)) return "No modulus for this public key type";
  return numberIn(rsaKeyIn(publicKey).modulus).toString(16).toUpperCase();
}

export function publicKeyToPem(publicKey: SubjectPublicKeyInfo): string {
  return toPem("PUBLIC KEY", toDer(publicKey));
}
