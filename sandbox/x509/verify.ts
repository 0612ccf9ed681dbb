// Finds the flaws of a chain in the order in which OpenSSL does, since a client reports either the first or the last.

import { equalBytes } from "@noble/curves/utils.js";
import { id_ce_nameConstraints, KeyUsageFlags } from "@peculiar/asn1-x509";
import { type Certificate, identityOf } from "./certificate";
import { X509Error } from "./errors";
import { EXTENSIONS, PURPOSES } from "./extensions";
import type { FlawName } from "./flaws";
import { coversHost, isAddress } from "./identity";
import { isSameName } from "./names";
import { isSignedBy } from "./signatures";

const MAX_CHAIN = 10;

export interface Policy {
  trusted: Certificate[];
  nowMs: number;
  /**
   * The virtual clock always starts on the same day, which is before a learner's certificates were made.
   * Their dates are then judged no earlier than the day on which the newest of the chain begins.
   */
  isVirtualTime: boolean;
  purpose?: "serverAuth" | "clientAuth";
  host?: string;
  /** Demands the extensions that RFC 5280 does. */
  strict?: boolean;
  /** Any trusted certificate may end the chain, and not only a root. */
  partialChain?: boolean;
}

export interface Flaw {
  name: FlawName;
  depth: number;
  certificate: Certificate;
}

function seemsIssuedBy(certificate: Certificate, issuer: Certificate): boolean {
  const [wanted, actual] = [certificate.authorityKeyIdentifier?.keyIdentifier, issuer.subjectKeyIdentifier];
  const keysDiffer = wanted && actual && !equalBytes(new Uint8Array(wanted.buffer), new Uint8Array(actual.buffer));
  return !keysDiffer && isSameName(certificate.issuer, issuer.subject);
}

function isSelfSigned(certificate: Certificate): boolean {
  return seemsIssuedBy(certificate, certificate);
}

/** From the first of `presented` towards a root, as far as it goes. A trusted issuer comes before a presented one. */
export function buildChain(presented: Certificate[], trusted: Certificate[]): Certificate[] {
  const chain = presented.slice(0, 1);
  // Of a CA and its renewal, the later serves.
  const candidates = [...trusted.toSorted((one, other) => other.notAfterMs - one.notAfterMs), ...presented];
  while (chain.length > 0 && chain.length < MAX_CHAIN && !isSelfSigned(chain.at(-1)!)) {
    const issuer = candidates.find((each) => !chain.includes(each) && seemsIssuedBy(chain.at(-1)!, each));
    if (!issuer) break;
    chain.push(issuer);
  }
  return chain;
}

function maySign({ keyUsage }: Certificate): boolean {
  return !keyUsage || (keyUsage.toNumber() & KeyUsageFlags.keyCertSign) !== 0;
}

function isAuthority(certificate: Certificate): boolean {
  const { basicConstraints, version, keyUsage } = certificate;
  const isOldRoot = isSelfSigned(certificate) && (version === 1 || keyUsage !== undefined);
  return maySign(certificate) && (basicConstraints?.cA ?? isOldRoot);
}

/** `whenever` pairs each flaw with its condition. */
function found(...whenever: [condition: unknown, name: FlawName][]): FlawName[] {
  return whenever.filter(([condition]) => condition).map(([, name]) => name);
}

function strictFlaws(certificate: Certificate, isTop: boolean): FlawName[] {
  const { basicConstraints, extensions, version } = certificate;
  const isCa = basicConstraints?.cA;
  const isCritical = extensions.some(({ extnID, critical }) => critical && extnID === EXTENSIONS.basicConstraints.id);
  return found(
    [basicConstraints?.pathLenConstraint !== undefined && !certificate.keyUsage, "PATHLEN_WITHOUT_KU_KEY_CERT_SIGN"],
    [isCa && !isCritical, "CA_BCONS_NOT_CRITICAL"],
    [isCa && !certificate.keyUsage, "CA_CERT_MISSING_KEY_USAGE"],
    [version >= 3 && !isTop && !certificate.authorityKeyIdentifier, "MISSING_AUTHORITY_KEY_IDENTIFIER"],
    [isCa && !certificate.subjectKeyIdentifier, "MISSING_SUBJECT_KEY_IDENTIFIER"],
  );
}

function extensionFlaws(chain: Certificate[], depth: number, { strict, purpose }: Policy): FlawName[] {
  const certificate = chain[depth]!;
  const { extendedKeyUsage, basicConstraints, extensions } = certificate;
  if (extensions.some(({ extnID }) => extnID === id_ce_nameConstraints))
    throw new X509Error("unsupported", "a certificate with name constraints");
  const isNoAuthority = depth > 0 && !isAuthority(certificate);
  const hasOtherPurpose = purpose && extendedKeyUsage && !extendedKeyUsage.includes(PURPOSES[purpose].id);
  return [
    ...found([isNoAuthority, "INVALID_CA"]),
    ...(strict && chain.length > 1 ? strictFlaws(certificate, depth === chain.length - 1) : []),
    ...found(
      [hasOtherPurpose || (purpose && isNoAuthority), "INVALID_PURPOSE"],
      [depth - 1 > (basicConstraints?.pathLenConstraint ?? Infinity), "PATH_LENGTH_EXCEEDED"],
    ),
  ];
}

/** None means that the first of `presented` is to be believed. */
export function flawsOf(presented: Certificate[], policy: Policy): Flaw[] {
  const { trusted, host, partialChain } = policy;
  const isTrusted = ({ der }: Certificate): boolean => trusted.some((each) => equalBytes(each.der, der));
  const whole = buildChain(presented, trusted);
  const reachesRoot = isSelfSigned(whole.at(-1)!) && isTrusted(whole.at(-1)!);
  const anchor = reachesRoot ? whole.length - 1 : partialChain ? whole.findLastIndex(isTrusted) : -1;
  const chain = anchor < 0 ? whole : whole.slice(0, anchor + 1);
  const top = chain.at(-1)!;
  const at = (depth: number, names: FlawName[]): Flaw[] =>
    names.map((name) => ({ name, depth, certificate: chain[depth]! }));

  const selfSigned = chain.length === 1 ? "DEPTH_ZERO_SELF_SIGNED_CERT" : "SELF_SIGNED_CERT_IN_CHAIN";
  const noIssuer =
    chain.length > 1 && isTrusted(top) ? "UNABLE_TO_GET_ISSUER_CERT" : "UNABLE_TO_GET_ISSUER_CERT_LOCALLY";
  const flaws = at(chain.length - 1, found([anchor < 0, isSelfSigned(top) ? selfSigned : noIssuer]));
  flaws.push(...chain.flatMap((_, depth) => at(depth, extensionFlaws(chain, depth, policy))));
  if (host !== undefined && !coversHost(identityOf(chain[0]!), host))
    flaws.push(...at(0, [isAddress(host) ? "IP_ADDRESS_MISMATCH" : "HOSTNAME_MISMATCH"]));
  if (anchor < 0 && chain.length === 1 && !isSelfSigned(top)) flaws.push(...at(0, ["UNABLE_TO_VERIFY_LEAF_SIGNATURE"]));

  const nowMs = Math.max(policy.nowMs, ...(policy.isVirtualTime ? chain.map(({ notBeforeMs }) => notBeforeMs) : []));
  for (const [depth, certificate] of [...chain.entries()].toReversed()) {
    const issuer = chain[depth + 1];
    const names = found(
      [issuer && !maySign(issuer), "KEYUSAGE_NO_CERTSIGN"],
      [issuer && !isSignedBy(certificate, issuer.publicKey), "CERT_SIGNATURE_FAILURE"],
      [nowMs < certificate.notBeforeMs, "CERT_NOT_YET_VALID"],
      [nowMs >= certificate.notAfterMs, "CERT_HAS_EXPIRED"],
    );
    flaws.push(...at(depth, names));
  }
  return flaws;
}
