import type { PrivateKey } from "../../x509";
import { CIPHERS, type Session } from "./session";

export const DEFAULT_BITS = 2048;

/** `algorithm` is as `-newkey` takes it, such as `rsa:2048` or `ec`. */
export async function generateKey(session: Session, algorithm: string, usualBits = DEFAULT_BITS): Promise<PrivateKey> {
  const { x509, chance } = session;
  const setting = (name: string): string | undefined =>
    session
      .values("pkeyopt")
      .findLast((each) => each.startsWith(`${name}:`))
      ?.slice(name.length + 1);
  const [kind, bits] = algorithm.toLowerCase().split(":");
  if (kind === "rsa") return x509.generateRsaKey(Number(bits ?? setting("rsa_keygen_bits") ?? usualBits), chance);
  if (kind !== "ec") throw new x509.X509Error("unsupported", `a key of the kind ${algorithm}`);
  const curve = setting("ec_paramgen_curve") ?? session.fail("name the curve: -pkeyopt ec_paramgen_curve:P-256");
  return x509.generateEcKey(curve, chance);
}

export async function genrsa(session: Session): Promise<void> {
  const key = await generateKey(session, `rsa:${session.operands[0] ?? DEFAULT_BITS}`);
  await session.writeKey(session.value("out"), key, session.has(CIPHERS));
}

export async function genpkey(session: Session): Promise<void> {
  const key = await generateKey(session, session.value("algorithm") ?? session.fail("give -algorithm RSA or EC"));
  await session.writeKey(session.value("out"), key, session.has(CIPHERS));
}

export async function ecparam(session: Session): Promise<void> {
  const curve = (session.has("genkey") && session.value("name")) || session.fail("give -name prime256v1 -genkey");
  await session.writeKey(session.value("out"), session.x509.generateEcKey(curve, session.chance), false);
}

/** Also `rsa` and `ec`. */
export async function pkey(session: Session): Promise<void> {
  const { x509, call } = session;
  const key = await session.key(session.value("in"));
  if (session.has("modulus")) call.print(`Modulus=${x509.modulusOf(key.publicKey)}\n`);
  if (session.has("noout")) return;
  if (session.has("pubout")) session.write(session.value("out"), x509.publicKeyToPem(key.publicKey));
  else await session.writeKey(session.value("out"), key, session.has(CIPHERS));
}
