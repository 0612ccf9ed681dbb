import { aioPika } from "./aio-pika";
import { amqplib } from "./amqplib";
import type { Library } from "./library";
import { bunny, celery, javaClient, phpAmqplib } from "./others";
import { pika } from "./pika";

const LIBRARIES = [pika, aioPika, celery, amqplib, javaClient, bunny, phpAmqplib].map((each) => Object.freeze(each));

/** `product` is what a client calls itself in the handshake. */
export function libraryOfProduct(product: string | undefined): Library | undefined {
  return LIBRARIES.find((library) => library.product === product);
}

/** What a program that has not connected yet is taken to use. */
export function usualLibraryOf(runtime: string): Library | undefined {
  return LIBRARIES.find((library) => library.usualIn === runtime);
}
