import type { Clock } from "../../time/clock";
import type * as Library from "../../x509";
import type { Pace } from "../pace";

export const X509_ASSET = "sandbox/x509.js";

export type X509 = typeof Library;

/** The code for keys and certificates, which is downloaded when a machine first needs it. */
export class X509Library {
  private loading: Promise<X509> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly pace: Pace,
  ) {}

  /** Rejects, with a reason fit for the learner, if the download fails. */
  load(): Promise<X509> {
    return (this.loading ??= this.download());
  }

  /** On the virtual clock, those who wait go on at a timer's turn, however long the download has taken. */
  private async download(): Promise<X509> {
    const release = this.pace.hold();
    const turn = new Promise<void>((resolve) => this.clock.setTimer(0, resolve));
    const library = await import("../../x509").catch(() => undefined);
    release();
    await turn;
    if (library) return library;
    this.loading = undefined;
    throw new Error("Could not download the code for certificates. Check the connection, and reload the page.");
  }
}
