import { childrenOf, type Call, type Code, type Edit } from "./code";

/** A queue that outlives its programs, with each place that declares it. */
export interface DeclaredQueue {
  /** Its name, or else the source that gives it. */
  name: string;
  /** The source of its declarations, and of the values that they name. */
  settings: string;
  durable: boolean;
  declarations: { code: Code; call: Call }[];
}

function nameOf(code: Code, { args }: Call): { name: string; isLiteral: boolean } | undefined {
  const given = args.find(({ name }) => name === "queue") ?? args[0];
  if (!given) return undefined;
  const declaration = code.declarationOf(given.text);
  const literal = [given.value, ...(declaration ? childrenOf(declaration) : [])].find((node) => code.is("text", node));
  return literal
    ? { name: code.textOf(literal).slice(1, -1), isLiteral: true }
    : { name: given.text, isLiteral: false };
}

function settingsOf(code: Code, call: Call): string {
  const text = code.text.slice(call.args[0]!.from, call.node.to);
  const declarations = (text.match(/\w+/g) ?? []).flatMap((word) => code.declarationOf(word) ?? []);
  return [text, ...declarations.map((declaration) => code.textOf(declaration))].join("\n");
}

/** Programs that share a queue must declare it alike, so a change to it is made in them all. */
export function declaredQueues(codes: Code[]): DeclaredQueue[] {
  const queues = new Map<string, DeclaredQueue>();
  for (const code of codes) {
    const { declareQueue, durableByDefault } = code.syntax.client;
    for (const call of code.calls.filter(({ name }) => name === declareQueue)) {
      const { name, isLiteral } = nameOf(code, call) ?? {};
      const settings = name && settingsOf(code, call);
      if (!name || !settings || /(exclusive|passive|auto.?delete)\W+true/i.test(settings)) continue;
      const durable = durableByDefault ? !/durable\W+false/i.test(settings) : /durable\W+true/i.test(settings);
      const key = isLiteral ? name : `${code.file} ${name}`;
      if (!queues.has(key)) queues.set(key, { name, settings, durable, declarations: [] });
      queues.get(key)!.declarations.push({ code, call });
    }
  }
  return [...queues.values()];
}

export function addQueueArgument({ declarations }: DeclaredQueue, key: string, value: string | number): Edit[] {
  return declarations.map(({ code, call }) =>
    code.withArguments(call, code.syntax.client.withQueueArgument(call, key, JSON.stringify(value))),
  );
}
