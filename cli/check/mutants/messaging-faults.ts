// Faults that belong to messaging. Each works in a short trial, and loses messages on a bad day.

import type { SyntaxNode } from "@lezer/common";
import { ancestorsOf, excerpt, holds, type Call, type Change, type Code } from "./code";
import { addQueueArgument, declaredQueues } from "./queues";

const DAY_MS = 24 * 3_600_000;
const IDLE_SECONDS = 600;
const REMEMBERED_IDS = 100;
const FLAG = "acknowledged";

const QUEUE_LIMITS = [
  { key: "x-max-length", value: 1000, isSet: /max.?length/i },
  { key: "x-message-ttl", value: DAY_MS, isSet: /message.?ttl/i },
  { key: "x-expires", value: DAY_MS, isSet: /expires/ },
];

/** Only a channel settles: a bare `reject` is a promise's. */
function settlements(code: Code, calls: Call[]): Call[] {
  return calls.filter(({ name, callee }) => callee !== name && code.syntax.client.settle.includes(name));
}

/** The block that handles one delivery: the body of the nearest function or loop. */
function handlerOf(code: Code, ack: Call): SyntaxNode | undefined {
  return ancestorsOf(ack.node).find(
    (node) => code.is("block", node) && (code.is("function", node.parent) || code.is("loop", node.parent)),
  );
}

/** Where the work begins: after the delivery is named, and after a test that there is one. */
function firstStep(code: Code, block: SyntaxNode): SyntaxNode | undefined {
  const isGuard = (statement: SyntaxNode): boolean =>
    statement.name === "IfStatement" && code.callsIn(statement).length === 0;
  const isPreface = (statement: SyntaxNode): boolean =>
    code.syntax.declares(statement) || code.is("definition", statement) || isGuard(statement);
  return code.statementsIn(block).find((statement) => !isPreface(statement));
}

/** The ways through a handler to its acknowledgement: all of them, a redelivery, each branch, each type of error. */
function pathsTo(
  code: Code,
  ack: Call,
  handler: SyntaxNode,
): { name: string; step?: SyntaxNode; condition?: string }[] {
  const { client, phrases, typeTest } = code.syntax;
  const step = firstStep(code, handler);
  const branches = code.nodes.filter((node) => {
    const isBranch = code.is("block", node) && /^(IfStatement|TryStatement|CatchClause)$/.test(node.parent?.name ?? "");
    return isBranch && node.prevSibling?.name !== "try" && holds(handler, node) && node.to <= ack.node.from;
  });
  return [
    { name: "on every path", step },
    { name: "when redelivered", step, condition: client.redelivered(ack) },
    ...branches.flatMap((branch) => {
      const [first] = code.statementsIn(branch);
      if (!first || code.callsIn(branch).length === 0 || settlements(code, code.callsIn(branch)).length > 0) return [];
      const tests = code.nodes.filter((node) => holds(branch, node) && typeTest.test(code.textOf(node)));
      const conditions = tests.flatMap((test) => [code.textOf(test), phrases.not(code.textOf(test))]);
      return [
        { name: `after ${excerpt(code.textOf(code.lineOf(branch)))}`, step: first },
        ...conditions.map((condition) => ({ name: `when ${excerpt(condition)}`, step: first, condition })),
      ];
    }),
  ];
}

function acknowledgeEarly(code: Code): Change[] {
  const { client, phrases } = code.syntax;
  return settlements(code, code.calls).flatMap((ack) => {
    const handler = ack.name === client.ack && handlerOf(code, ack);
    const opening = handler && code.statementsIn(handler)[0];
    if (!opening || !code.standsAlone(opening)) return [];
    const skipLater = settlements(code, code.callsIn(handler)).map(({ node }) =>
      code.replace(node, phrases.unless(FLAG, code.textOf(node))),
    );
    return pathsTo(code, ack, handler).flatMap(({ name, step, condition }) => {
      if (!step || !code.standsAlone(step) || code.callOf(step) === ack) return [];
      const early = code.insertBefore(step, phrases.callAndFlag(code.textOf(ack.node), FLAG, condition));
      const edits = [code.insertBefore(opening, phrases.declareFlag(FLAG)), early, ...skipLater];
      return { what: `acknowledge first ${name}`, edits };
    });
  });
}

function autoAcknowledge(code: Code): Change[] {
  const { client, phrases } = code.syntax;
  const settling = settlements(code, code.calls);
  const [consume] = code.calls.filter((call) => client.withAutoAck(call));
  if (!consume || settling.length === 0) return [];
  // The handler may be written inside the call.
  const silenced = settling.map(({ node }) => code.replace(node, phrases.false));
  const options = client.withAutoAck(consume)!.map((argument) => {
    const inside = settling.filter(({ node }) => holds(consume.node, node)).map(({ node }) => code.textOf(node));
    return { ...argument, text: inside.reduce((text, call) => text.replaceAll(call, phrases.false), argument.text) };
  });
  const edits = [code.withArguments(consume, options), ...silenced.filter((edit) => !holds(consume.node, edit))];
  return [{ what: "use auto-ack", edits }];
}

function expireMessages(code: Code): Change[] {
  return code.calls.flatMap((call) => {
    const args = code.syntax.client.withExpiration(call, DAY_MS);
    if (!args || code.text.includes("expiration")) return [];
    return {
      what: `expire the messages of ${excerpt(code.textOf(call.node))}`,
      edits: [code.withArguments(call, args)],
    };
  });
}

function giveUpWhenIdle(code: Code): Change[] {
  return code.statements.flatMap((statement) => {
    const call = code.callOf(statement);
    const lines = call && code.standsAlone(statement) && code.syntax.client.givingUpWhenIdle(call, IDLE_SECONDS);
    return lines ? { what: "give up when idle", edits: [code.replaceByLines(statement, lines)] } : [];
  });
}

function forgetIds(code: Code): Change[] {
  const { phrases } = code.syntax;
  return code.statements.flatMap((statement) => {
    const call = code.callOf(statement);
    const forget = call && code.standsAlone(statement) && phrases.forget(call, REMEMBERED_IDS);
    const collection = call?.callee.replace(/\.\w+$/, "") ?? "";
    if (!forget || !code.syntax.looksInto(code.text, collection)) return [];
    const edit = code.replaceByLines(statement, [code.textOf(statement), forget]);
    return { what: `remember only ${REMEMBERED_IDS} of ${excerpt(collection)}`, edits: [edit] };
  });
}

function skipDecoding(code: Code): Change[] {
  return code.calls
    .filter(({ name, callee }) => name === code.syntax.decoder && callee !== name)
    .map(({ node, callee }) => ({
      what: `leave bytes undecoded in ${excerpt(code.textOf(code.lineOf(node)))}`,
      edits: [code.replace(node, callee.replace(/\??\.\w+$/, ""))],
    }));
}

export function messagingFaults(code: Code): Change[] {
  const makers = [acknowledgeEarly, autoAcknowledge, expireMessages, giveUpWhenIdle, forgetIds, skipDecoding];
  return makers.flatMap((make) => make(code));
}

export function limitQueues(codes: Code[]): Change[] {
  return declaredQueues(codes).flatMap((queue) =>
    QUEUE_LIMITS.filter(({ isSet }) => !isSet.test(queue.settings)).map(({ key, value }) => ({
      what: `limit queue ${excerpt(queue.name)} with ${key}`,
      edits: addQueueArgument(queue, key, value),
    })),
  );
}
