/** What can be wrong with a chain of certificates, with OpenSSL's names, numbers and words. */
export const FLAWS = {
  UNABLE_TO_GET_ISSUER_CERT: [2, "unable to get issuer certificate"],
  CERT_SIGNATURE_FAILURE: [7, "certificate signature failure"],
  CERT_NOT_YET_VALID: [9, "certificate is not yet valid"],
  CERT_HAS_EXPIRED: [10, "certificate has expired"],
  DEPTH_ZERO_SELF_SIGNED_CERT: [18, "self-signed certificate"],
  SELF_SIGNED_CERT_IN_CHAIN: [19, "self-signed certificate in certificate chain"],
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: [20, "unable to get local issuer certificate"],
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: [21, "unable to verify the first certificate"],
  PATH_LENGTH_EXCEEDED: [25, "path length constraint exceeded"],
  INVALID_PURPOSE: [26, "unsuitable certificate purpose"],
  KEYUSAGE_NO_CERTSIGN: [32, "key usage does not include certificate signing"],
  HOSTNAME_MISMATCH: [62, "hostname mismatch"],
  IP_ADDRESS_MISMATCH: [64, "IP address mismatch"],
  INVALID_CA: [79, "invalid CA certificate"],
  PATHLEN_WITHOUT_KU_KEY_CERT_SIGN: [81, "Path length given without key usage keyCertSign"],
  MISSING_AUTHORITY_KEY_IDENTIFIER: [85, "Missing Authority Key Identifier"],
  MISSING_SUBJECT_KEY_IDENTIFIER: [86, "Missing Subject Key Identifier"],
  CA_BCONS_NOT_CRITICAL: [89, "Basic Constraints of CA cert not marked critical"],
  CA_CERT_MISSING_KEY_USAGE: [92, "CA cert does not include key usage extension"],
} as const;

export type FlawName = keyof typeof FLAWS;
