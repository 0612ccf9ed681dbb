import { formatTime } from "../../time/format-time";
import type { Certificate, PrivateKey, Request } from "../../x509";
import { DIGESTS, type Session } from "./session";

export const SIGNING_OPTIONS = `days= set_serial= CA= CAkey= copy_extensions= extensions= passin= ${DIGESTS}`;
const DAY_MS = 86_400_000;
const SERIAL_BYTES = 19;

export function digestOf(session: Session): string {
  return session.which(DIGESTS) ?? "sha256";
}

/** As in OpenSSL, a request's extensions are dropped unless somebody asks for them. */
export function copiedExtensions(session: Session, request: Request): Request["extensions"] {
  return session.value("copy_extensions")?.startsWith("copy") ? request.extensions : [];
}

function nextSerial(session: Session): bigint {
  const given = session.value("set_serial");
  if (given !== undefined)
    return /^(\d+|0x[\da-f]+)$/i.test(given) ? BigInt(given) : session.fail(`"${given}" is not a serial number`);
  const file = session.value("CAserial") ?? session.value("CA")?.replace(/(\.[^./]*)?$/, ".srl");
  const last = file === undefined ? undefined : session.call.readText(file)?.trim();
  if (last !== undefined && !/^[\da-f]+$/i.test(last)) session.fail(`${file} does not hold a serial number`);
  if (last === undefined && session.has("CAserial") && !session.has("CAcreateserial"))
    session.fail(`${file}: No such file or directory. -CAcreateserial makes it`);
  const fresh = (): bigint => session.chance.bytes(SERIAL_BYTES).reduce((sum, byte) => sum * 256n + BigInt(byte), 1n);
  const serial = last === undefined ? fresh() : BigInt(`0x${last}`) + 1n;
  if (file !== undefined && (last !== undefined || session.has("CAcreateserial")))
    session.write(
      file,
      `${serial
        .toString(16)
        .toUpperCase()
        .replace(/^.(..)*$/, "0$&")}\n`,
    );
  return serial;
}

/** Signs with `-CA` if it is given, and otherwise with the subject's own key. */
export async function signCertificate(
  session: Session,
  draft: Pick<Request, "subject" | "publicKey" | "extensions">,
  ownKey: PrivateKey | undefined,
): Promise<Certificate> {
  const { x509, call } = session;
  const caFile = session.value("CA");
  const [certificate] = caFile === undefined ? [] : await session.certificates(caFile);
  const key = certificate ? await session.key(session.value("CAkey") ?? caFile) : ownKey;
  if (!key) session.fail("nothing to sign with. Give -CA and -CAkey, or -signkey");
  if (certificate && !x509.owns(key, certificate.publicKey))
    session.fail("CA certificate and CA private key do not match");
  // The virtual clock may be earlier than the day on which the CA was made.
  const earliestMs = call.machine.pace.virtualTime ? (certificate?.notBeforeMs ?? 0) : 0;
  const notBeforeMs = Math.max(call.machine.clock.now(), earliestMs);
  const days = session.integer("days") ?? 30;
  const notAfterMs = notBeforeMs + days * DAY_MS;
  if (days < -1 || days > 3_000_000 || formatTime("%Y", notAfterMs).length > 4)
    session.fail(`-days ${days} is out of range`);
  const publicKey = certificate ? draft.publicKey : key.publicKey;
  return x509.issue(
    { ...draft, publicKey, serial: nextSerial(session), notBeforeMs, notAfterMs },
    { key, certificate, digest: digestOf(session) },
  );
}
