import type { TlsTrouble } from "../../events/tls-events";
import { code } from "../../world/causes/wording";
import { isAddress } from "../../x509/identity";
import type { Rule } from "../rule";

type Words = [title: string, message: string];

const KEEP_VERIFYING = "Turning verification off would let anybody pose as the broker.";

const WORDS: Record<TlsTrouble["cause"], (trouble: TlsTrouble) => Words> = {
  "unknown-ca": ({ certificate, trustsNone }) => [
    "The client does not trust the broker's CA",
    `The broker's certificate goes back to ${code(certificate!.issuer)}, and ` +
      (trustsNone
        ? "the client was given no CA certificate. Give it the contents of that CA's file. A path in place of the contents counts as none. "
        : "the client's CA file does not hold that CA. A CA that is made again has a new key, so all that it signed must be signed again. ") +
      KEEP_VERIFYING,
  ],
  "self-signed": ({ certificate }) => [
    "The broker's certificate signs itself",
    `No CA vouches for ${code(certificate!.subject)}. Sign it with your CA, by \`openssl x509 -req -CA\`, or give the client that very certificate as its CA. ${KEEP_VERIFYING}`,
  ],
  "wrong-name": ({ certificate, host = "" }) => [
    "The certificate is for another name",
    `The client asked for ${code(host)}, but the broker's certificate is for ${certificate!.names.map((name) => code(name)).join(", ") || "no host"}. ` +
      `Connect by a name that it has, or sign it again with ${code(`subjectAltName = ${isAddress(host) ? "IP" : "DNS"}:${host}`)} in the file of \`-extfile\`. ` +
      "`openssl x509 -req` drops the names of the request itself, unless it has `-copy_extensions copy`.",
  ],
  dates: ({ certificate }) => [
    "A certificate is out of date",
    `${code(certificate!.subject)} is valid from ${certificate!.notBefore} to ${certificate!.notAfter}. Sign a new one. Without \`-days\`, a certificate lasts 30 days.`,
  ],
  strict: ({ certificate, detail }) => [
    "A certificate lacks an extension that this client demands",
    `The client verifies strictly, and says of ${code(certificate!.subject)}: ${detail}. Many tutorials make such certificates, and other clients accept them. ` +
      'Make the CA with `-addext "keyUsage = critical, keyCertSign, cRLSign"` and `basicConstraints = critical, CA:TRUE`, and sign the others again.',
  ],
  unfit: ({ certificate, detail }) => [
    "A certificate may not be used that way",
    `The client says of ${code(certificate!.subject)}: ${detail}. A broker's certificate needs \`serverAuth\` if it has an \`extendedKeyUsage\`, and whatever signs it needs \`CA:TRUE\`. ` +
      "`openssl x509 -noout -text` shows both.",
  ],
  "no-client-certificate": () => [
    "The broker wants a client certificate",
    "The broker has `verify_peer`, and the client showed no certificate, which only `fail_if_no_peer_cert = false` allows. Give the client both a certificate that the broker's CA has signed, and its key. " +
      "With TLS 1.3 the refusal comes after the client believes itself connected, so the error may speak of a lost stream.",
  ],
  "client-rejected": ({ detail = "" }) => [
    "The broker refused the client's certificate",
    `The broker answered ${code(detail)}. A client's certificate must be in date, be signed by a CA of \`ssl_options.cacertfile\`, and have \`clientAuth\` if it has an \`extendedKeyUsage\`. ` +
      "Try it with `openssl verify -CAfile ca.pem -purpose sslclient client.pem`.",
  ],
  "plain-port": () => [
    "That port does not speak TLS",
    "The client began with TLS, and the answer was something else. Despite its words, `wrong version number` is not about versions. Port 5672 is plain AMQP; TLS is on the port of `listeners.ssl`, usually 5671.",
  ],
  "plain-client": () => [
    "That port speaks only TLS",
    "The client began with plain AMQP on a TLS port, and the broker hung up. The port number alone does not turn TLS on: use `amqps://`, or the client's TLS options.",
  ],
  version: () => [
    "The two sides share no version of TLS",
    "Compare `ssl_options.versions` with the client's lowest and highest version. Allow TLS 1.2 or 1.3 on both sides; older ones are switched off.",
  ],
  "client-files": ({ detail }) => [
    "The client cannot use its certificate or key",
    `A certificate or key that the program gave cannot be used: ${detail}. Check that certificate and key are a pair and are not swapped, and whether the option wants a path or the file's contents.`,
  ],
  "broker-files": () => [
    "The broker cannot use its certificate or key",
    "The broker gave up before it showed a certificate, and `docker logs` says why. `ssl_options.certfile` and `keyfile` must be a pair, and a key with a pass phrase needs `ssl_options.password`.",
  ],
};

export const tls: Rule = ({ tell }) => ({
  "tls.failed"(event) {
    const { cause, pid, source } = event;
    const [title, message] = WORDS[cause](event);
    tell({ id: `tls-${cause}`, severity: "error", subject: message, title, message, pid, source });
  },
});
