import { findExchange, libraryOf } from "../../world/world";
import type { Rule } from "../rule";
import { code, example } from "../../world/causes/wording";

const PRINTED_OBJECT = /^(\[object Object\]$|\{'[^']+': )/;
const PRINTED_BYTES = /^b(['"]).*\1$/;

/** Names of properties and queue arguments that the broker acts on, in any client's spelling. */
const SETTING = /^(x-)?(priority|expiration|message-ttl|persistent|delivery[-_]?mode)$/i;

export const messageContents: Rule = ({ world, tell }) => ({
  "message.published"(event) {
    const { properties, source } = event;
    if (event.deadLetterOf || event.connection === undefined) return;

    if (PRINTED_OBJECT.test(event.body)) {
      tell({
        id: "body-not-json",
        title: "The body is not JSON",
        message:
          `The body is ${code(event.body)}, which is how the language prints an object. No consumer can parse that as ` +
          `JSON, so serialise it first.${example(libraryOf(world, event), "serialise")}`,
        source,
      });
    }

    if (PRINTED_BYTES.test(event.body)) {
      tell({
        id: "body-is-bytes",
        title: "The body is how Python prints bytes",
        message: `The body is ${code(event.body)}: \`str(body)\` keeps the \`b\` and the quotes. Use \`body.decode()\`, or publish the bytes as they are.`,
        source,
      });
    }

    const misplaced = Object.keys(properties.headers ?? {}).find((name) => SETTING.test(name));
    const isPlain = [properties.priority, properties.expiration].every((value) => value === undefined);
    if (misplaced && isPlain && findExchange(world, event)?.declared.exchangeType !== "headers") {
      tell({
        id: "setting-in-headers",
        severity: "tip",
        subject: misplaced,
        title: "The broker does not act on that header",
        message: `${code(misplaced)} is among this message's headers, where it is only data. A priority, an expiration and the delivery mode are properties of the message: set them beside the headers, not inside them.`,
        source,
      });
    }

    if (properties.headers?.["x-delay"] !== undefined) {
      tell({
        id: "delay-ignored",
        title: "The x-delay header does nothing here",
        message:
          "Only a plugin's exchange reads `x-delay`, so this message was routed at once. To delay it, send it to a queue " +
          "with a TTL and no consumer, whose dead-letter exchange leads to the real queue.",
        source,
      });
    }
  },
});
