import type { LessonScenario } from "../lesson-scenario";

const VERIFY = "openssl verify -x509_strict -CAfile certs/ca.pem";

// send needs the broker of the lesson's compose file, so this shows only that real OpenSSL makes the same certificates.
export const scenario: LessonScenario = {
  steps: [
    [
      "bash certs.sh > /dev/null",
      `${VERIFY} -purpose sslserver -verify_hostname localhost certs/broker/server.pem`,
      `${VERIFY} -purpose sslclient certs/billing.pem certs/shipping.pem`,
    ].join(" && "),
  ],
};
