/** `status` is 0 if the server did not answer. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function respond(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, body: content, signal }).catch(() => undefined);
  if (response?.ok) return response;
  const { error } = ((await response?.json().catch(() => undefined)) ?? {}) as { error?: string };
  if (response && error) throw new RequestError(response.status, error);
  if (response?.status === 413) throw new RequestError(413, "This is larger than the server's proxy allows.");
  throw new RequestError(0, "The class's server cannot be reached.");
}

/** A body is sent as JSON, unless it is a file. */
export async function request<Reply>(
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  return (await (await respond(method, path, body, signal)).json()) as Reply;
}
