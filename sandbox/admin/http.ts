/** A request to the management API, whatever carried it. */
export interface ManagementRequest {
  method: string;
  /** Still percent-encoded, with its query: `/api/queues/%2F/hello?columns=name`. */
  path: string;
  /** Bytes from the network, or text from the page. */
  body?: Uint8Array | string;
  /** The `Authorization` header. */
  authorization?: string;
  /** The `Content-Type` header. JSON is assumed without it. */
  contentType?: string;
}

export interface ManagementResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}
