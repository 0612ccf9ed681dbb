import { lines } from "../../text/columns";
import type { Certificate, Request } from "../../x509";
import { oneLine } from "../../x509/identity";
import { DIGESTS, type Session } from "./session";

type Views = Record<string, (value: string) => string[]>;

export const REQUEST_VIEWS = "text subject modulus pubkey noout outform= inform=";
export const CERTIFICATE_VIEWS = `${REQUEST_VIEWS} issuer dates startdate enddate serial fingerprint ext=`;

function commonViews({ x509 }: Session, { subject, publicKey }: Request): Views {
  return {
    subject: () => [`subject=${oneLine(x509.partsOf(subject))}`],
    modulus: () => [`Modulus=${x509.modulusOf(publicKey)}`],
    pubkey: () => [x509.publicKeyToPem(publicKey).trimEnd()],
  };
}

/** In the order of the options, and then the PEM block. */
function show(session: Session, views: Views, pem: string): void {
  const text = lines(session.given.flatMap(([name, value]) => views[name]?.(value) ?? []));
  session.write(session.value("out"), session.has("noout") ? text : text + pem);
}

export function showRequest(session: Session, request: Request): void {
  const { x509 } = session;
  const views = { ...commonViews(session, request), text: () => x509.printRequest(request) };
  show(session, views, x509.toPem("CERTIFICATE REQUEST", request.der));
}

export function showCertificate(session: Session, certificate: Certificate): void {
  const { x509 } = session;
  const { issuer, notBefore, notAfter, serial, fingerprints } = x509.identityOf(certificate);
  const views: Views = {
    ...commonViews(session, certificate),
    text: () => x509.printCertificate(certificate),
    issuer: () => [`issuer=${oneLine(issuer)}`],
    startdate: () => [`notBefore=${notBefore}`],
    enddate: () => [`notAfter=${notAfter}`],
    dates: () => [`notBefore=${notBefore}`, `notAfter=${notAfter}`],
    serial: () => [`serial=${serial}`],
    ext: (names) => x509.printExtensions(certificate, names.split(",")),
    fingerprint() {
      const digest = session.which(DIGESTS);
      if (digest === "sha256" || digest === "sha1") return [`${digest} Fingerprint=${fingerprints[digest]}`];
      return digest
        ? session.fail("a fingerprint is -sha1 or -sha256 here")
        : [`SHA1 Fingerprint=${fingerprints.sha1}`];
    },
  };
  show(session, views, x509.toPem("CERTIFICATE", certificate.der));
}
