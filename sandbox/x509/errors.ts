export type X509Problem = "no-certificate" | "no-key" | "password" | "key-mismatch" | "malformed" | "unsupported";

export class X509Error extends Error {
  constructor(
    readonly problem: X509Problem,
    message: string,
  ) {
    super(message);
  }
}

/** The libraries throw all kinds of errors at bytes that they cannot read. */
export function reading<Value>(what: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof X509Error ? error : new X509Error("malformed", `the ${what} is damaged`);
  }
}
