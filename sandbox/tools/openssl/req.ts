import { splitOnce } from "../../text/split-once";
import type { PrivateKey } from "../../x509";
import type { NameParts } from "../../x509/identity";
import { Config, type Section } from "./config";
import { DEFAULT_BITS, generateKey } from "./key-commands";
import type { Session } from "./session";
import { showCertificate, showRequest } from "./show";
import { copiedExtensions, digestOf, signCertificate } from "./signing";

/** What matters of the openssl.cnf that OpenSSL comes with. */
const USUAL_CONFIG = `
[req]
distinguished_name = name
x509_extensions = v3_ca
[name]
countryName = Country Name (2 letter code)
countryName_default = AU
stateOrProvinceName = State or Province Name (full name)
stateOrProvinceName_default = Some-State
localityName = Locality Name (eg, city)
organizationName = Organization Name (eg, company)
organizationName_default = Internet Widgits Pty Ltd
organizationalUnitName = Organizational Unit Name (eg, section)
commonName = Common Name (e.g. server FQDN or YOUR name)
emailAddress = Email Address
[v3_ca]
basicConstraints = critical, CA:true
[v3_req]
basicConstraints = CA:FALSE
keyUsage = nonRepudiation, digitalSignature, keyEncipherment`;

function parseSubject(session: Session, text: string): NameParts {
  const expected = `-subj must look like /O=Shop/CN=localhost, and not like ${text}`;
  if (!text.startsWith("/")) session.fail(expected);
  return (text.match(/(\\.|[^/])+/g) ?? []).flatMap((part): NameParts => {
    const [type, value = session.fail(expected)] = splitOnce(part, "=");
    return value ? [[type.trim(), value.replace(/\\(.)/g, "$1")]] : [];
  });
}

async function subjectOf(session: Session, config: Config): Promise<NameParts> {
  const given = session.value("subj");
  if (given !== undefined) return parseSubject(session, given);
  const title = config.value("req", "distinguished_name") ?? session.fail("give -subj, such as -subj /CN=localhost");
  const parts: NameParts = [];
  for (const [field, text] of config.section(title).filter(([name]) => !/_(default|min|max)$/.test(name))) {
    const usual = config.value(title, `${field}_default`) ?? "";
    let value = text;
    if (config.value("req", "prompt") !== "no") {
      const answer = session.has("batch") ? "" : await session.ask(`${text} [${usual}]:`);
      value =
        (answer ?? session.fail("the input ended. Give the name with -subj, such as -subj /CN=localhost")) || usual;
    }
    if (value && value !== ".") parts.push([field.replace(/^\d+\./, ""), value]);
  }
  return parts;
}

async function keyOf(session: Session, config: Config): Promise<PrivateKey> {
  if (session.has("key")) return session.key(session.value("key"));
  const usualBits = Number(config.value("req", "default_bits") ?? DEFAULT_BITS);
  const key = await generateKey(session, session.value("newkey") ?? "rsa", usualBits);
  const isLocked = !session.has("nodes noenc") && config.value("req", "encrypt_key") !== "no";
  await session.writeKey(
    session.value("keyout") ?? config.value("req", "default_keyfile") ?? "privkey.pem",
    key,
    isLocked,
  );
  return key;
}

export async function req(session: Session): Promise<void> {
  const { x509 } = session;
  const file = session.value("config");
  const config = file ? await Config.read(session, file) : new Config(session, USUAL_CONFIG, "openssl.cnf");
  const wantsCertificate = session.has("x509 CA");
  const isNew = session.has("new newkey") || (wantsCertificate && !session.has("in"));
  const given = isNew ? undefined : await session.read(session.value("in"), (text) => x509.requestIn(text));
  if (given && session.has("verify")) {
    if (!x509.isSignedBy(given, given.publicKey)) session.fail("Certificate request self-signature verify failure");
    session.call.warn("Certificate request self-signature verify OK");
  }
  if (given && !wantsCertificate) return showRequest(session, given);

  const title =
    session.value("extensions") ??
    session.value("reqexts") ??
    config.value("req", wantsCertificate ? "x509_extensions" : "req_extensions");
  const added = session.values("addext").map((text): Section[number] => {
    const [name, value = ""] = splitOnce(text, "=");
    return [name.trim(), value];
  });
  const extensions = config.extensions([...(title ? config.section(title) : []), ...added]);
  if (given) {
    const draft = { ...given, extensions: [...copiedExtensions(session, given), ...extensions] };
    const ownKey = session.has("key") ? await keyOf(session, config) : undefined;
    return showCertificate(session, await signCertificate(session, draft, ownKey));
  }
  const key = await keyOf(session, config);
  const subject = x509.makeName(await subjectOf(session, config));
  if (!wantsCertificate)
    return showRequest(session, x509.makeRequest(subject, extensions, { key, digest: digestOf(session) }));
  showCertificate(session, await signCertificate(session, { subject, publicKey: key.publicKey, extensions }, key));
}
