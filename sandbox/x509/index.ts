// Keys and certificates. This is a download of its own: take it from `Kernel.x509`, and import only its types.
// identity.ts and flaws.ts need no library, and anybody may import them.

export { type Certificate, certificatesIn, identityOf, parseCertificate, type Request, requestIn } from "./certificate";
export { readCredentials, type Credentials } from "./credentials";
export { X509Error } from "./errors";
export { makeExtension } from "./extensions";
export { issue, makeRequest } from "./issue";
export { type Chance, generateEcKey, generateRsaKey, keyIn, keyToPem, owns, type PrivateKey } from "./keys";
export { makeName, partsOf } from "./names";
export { toPem } from "./pem";
export { modulusOf, printCertificate, printExtensions, printRequest, publicKeyToPem } from "./print";
export { isSignedBy } from "./signatures";
export { buildChain, flawsOf } from "./verify";
export { randomBytes as secretBytes } from "@noble/hashes/utils.js";
