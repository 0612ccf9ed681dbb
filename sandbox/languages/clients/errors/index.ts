// Apart from the libraries' descriptors, which the page loads too. Only the coach needs these.

import { amqplib } from "../amqplib";
import type { Library } from "../library";
import { celery } from "../others";
import { pika } from "../pika";
import { AMQPLIB_ERRORS } from "./amqplib";
import { CELERY_ERRORS } from "./celery";
import { COMMON_ERRORS } from "./common";
import type { KnownError } from "./known-error";
import { PIKA_ERRORS } from "./pika";

const KNOWN_ERRORS = new Map<Library | undefined, KnownError[]>([
  [pika, PIKA_ERRORS],
  [amqplib, AMQPLIB_ERRORS],
  [celery, CELERY_ERRORS],
]);

/** The first that matches explains an error. */
export function knownErrorsOf(library: Library | undefined): KnownError[] {
  return [...(KNOWN_ERRORS.get(library) ?? []), ...COMMON_ERRORS];
}
