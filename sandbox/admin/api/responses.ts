import type { AmqpError } from "../../amqp/amqp-error";
import { Outage } from "../../broker";
import type { Json } from "../../events/values";
import type { ManagementResponse } from "../http";

export function jsonResponse(value: Json, status = 200): ManagementResponse {
  return {
    status,
    headers: { "cache-control": "no-cache", "content-type": "application/json" },
    body: JSON.stringify(value),
  };
}

export function emptyResponse(status = 204, headers: Record<string, string> = {}): ManagementResponse {
  return { status, headers, body: "" };
}

/** The answer to a PUT. */
export function stored(existed: boolean): ManagementResponse {
  return emptyResponse(existed ? 204 : 201);
}

export class HttpError extends Error {
  /** Without an `error` the response has no body. */
  constructor(
    readonly status: number,
    private readonly error?: string,
    private readonly reason: Json = "",
  ) {
    super(error);
  }

  response(): ManagementResponse {
    const { status, error, reason } = this;
    const response = error ? jsonResponse({ error, reason }, status) : emptyResponse(status);
    // RabbitMQ spells it with a z for a failed login, and with an s for a user who lacks a right.
    if (status === 401 && error !== "not_authorised") {
      response.headers["www-authenticate"] = 'Basic realm="RabbitMQ Management"';
    }
    return response;
  }
}

export function badRequest(reason: Json): HttpError {
  return new HttpError(400, "bad_request", reason);
}

export function unavailable(reason: string): HttpError {
  return new HttpError(503, "service_unavailable", reason);
}

export function notAuthorised(reason: string): HttpError {
  return new HttpError(401, "not_authorised", reason);
}

export function notFound(reason?: string): HttpError {
  return reason ? new HttpError(404, "not_found", reason) : new HttpError(404, "Object Not Found", "Not Found");
}

export function found<Value>(value: Value | undefined, reason?: string): Value {
  if (value === undefined) throw notFound(reason);
  return value;
}

export function refusalOf(error: AmqpError): HttpError {
  if (error instanceof Outage && error.code !== 404) return unavailable(error.reason);
  if (error.code === 403) return notAuthorised("Access refused.");
  return error.code === 404 ? notFound(error.reason) : badRequest(error.reason);
}
