// A socket's life, as a table. It begins by reading the protocol header, and has a connection only while it is `open`.
// After a `connection.close` from either side it is `closing`, and looks only for the close methods. A client that the
// broker will not talk to, or whose frames have lost their boundaries, is ignored for a while, and then dropped.

export type LinkState = "header" | "handshake" | "open" | "closing" | "deaf" | "gone";

/** What makes a socket move on. */
export type LinkEvent = "greeted" | "opened" | "close-sent" | "ignored" | "ended";

interface Row {
  /** What it takes the client's bytes for. */
  reads: "header" | "frames" | "close-methods" | "nothing";
  /** An event that is not listed cannot happen in the state, or changes nothing. */
  next: Partial<Record<LinkEvent, LinkState>>;
}

// prettier-ignore
export const LINK_STATES: Record<LinkState, Row> = {
  header:    { reads: "header",        next: { greeted: "handshake",                                       ended: "gone" } },
  handshake: { reads: "frames",        next: { opened: "open",  "close-sent": "closing", ignored: "deaf", ended: "gone" } },
  open:      { reads: "frames",        next: {                  "close-sent": "closing", ignored: "deaf", ended: "gone" } },
  closing:   { reads: "close-methods", next: {                                           ignored: "deaf", ended: "gone" } },
  deaf:      { reads: "nothing",       next: {                                                            ended: "gone" } },
  gone:      { reads: "nothing",       next: {} },
};
