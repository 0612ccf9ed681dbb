// `$x` and `${...}`, for variables, arguments and arrays.

import type { ParameterDefaultOperation, ParameterExpansionPart, ParameterSliceOperation } from "unbash";
import { ShellError, unsupported } from "./errors";
import type { Expander } from "./expander";
import { removeAffix, replaceMatches } from "./patterns";
import { result, textOf, type Piece } from "./pieces";
import { splitSubscript } from "./scope";
import { ShellArray } from "./shell-array";

type Parameter = Pick<ParameterExpansionPart, "parameter" | "text"> & Partial<ParameterExpansionPart>;

/** `"$@"` gives a word for each value, and `"$*"` joins them. */
type Spread = "@" | "*";

/** One value, which may be unset, or all those of an array or of the arguments. */
type Subject = { name: string } & ({ spread: Spread; list: ShellArray } | { spread?: undefined; value?: string });

const isSpread = (text: string | undefined): text is Spread => text === "@" || text === "*";

async function subjectOf(expander: Expander, name: string, subscript?: string): Promise<Subject> {
  const { scope } = expander;
  if (isSpread(name)) return { name, spread: name, list: ShellArray.of(scope.args) };
  if (isSpread(subscript)) return { name, spread: subscript, list: scope.elements(name) };
  const target = subscript === undefined ? name : `${name}[${subscript}]`;
  return { name: target, value: await expander.load(target) };
}

function valuesOf(expander: Expander, subject: Subject): string[] {
  if (subject.spread) return subject.list.values();
  const { name, value } = subject;
  if (value === undefined && expander.scope.options.nounset) throw new ShellError(`${name}: unbound variable`);
  return [value ?? ""];
}

function piecesOf(expander: Expander, values: string[], { spread }: Subject, quoted: boolean): Piece[] {
  if (spread === "*" && quoted) return result(values.join((expander.scope.get("IFS") ?? " ").slice(0, 1)), true);
  const boundary: Piece = { text: " ", kind: "boundary" };
  return values.flatMap((value) => [boundary, ...result(value, quoted)]).slice(1);
}

export async function expandParameter(expander: Expander, part: Parameter, quoted: boolean): Promise<Piece[]> {
  const { prefix, index, operation } = part;
  if (operation?.type === "Names") throw unsupported(`the expansion ${part.text}`);
  let subject = await subjectOf(expander, part.parameter, index && (await expander.text(index)));
  if (prefix === "#") {
    const length = subject.spread ? subject.list.size : Array.from(valuesOf(expander, subject)[0]!).length;
    return result(String(length), quoted);
  }
  if (prefix === "!") {
    if (subject.spread) return piecesOf(expander, subject.list.keys(), subject, quoted);
    if (!subject.value) throw new ShellError(`${subject.name}: invalid indirect expansion`);
    subject = await subjectOf(expander, ...splitSubscript(subject.value));
  }
  if (operation?.type === "Default") return withDefault(expander, subject, operation, quoted);
  if (operation?.type === "Slice" && subject.spread) {
    const list = isSpread(subject.name) ? ShellArray.of([expander.scope.name, ...expander.scope.args]) : subject.list;
    return piecesOf(expander, await slice(expander, list, operation), subject, quoted);
  }
  const values = valuesOf(expander, subject);
  return piecesOf(expander, operation ? values.map(await editOf(expander, part)) : values, subject, quoted);
}

async function withDefault(
  expander: Expander,
  subject: Subject,
  { operator, operand: word }: ParameterDefaultOperation,
  quoted: boolean,
): Promise<Piece[]> {
  const values = subject.spread ? subject.list.values() : [subject.value ?? []].flat();
  const isSet = operator.startsWith(":") ? values.join(" ") !== "" : values.length > 0;
  const action = operator.at(-1);
  if (action === "+" && !isSet) return subject.spread === "@" && values.length === 0 ? [] : result("", quoted);
  if (action !== "+" && isSet) return piecesOf(expander, values, subject, quoted);
  const operand = await expander.piecesOf(word, quoted);
  if (action === "?") throw new ShellError(`${subject.name}: ${textOf(operand) || "parameter null or not set"}`);
  if (action === "=") await expander.store(subject.name, textOf(operand));
  return [
    ...result("", quoted),
    ...operand.map((piece) => (piece.kind === "bare" ? result(piece.text, false)[0]! : piece)),
  ];
}

async function slice(
  expander: Expander,
  list: ShellArray,
  { offset, length }: ParameterSliceOperation,
): Promise<string[]> {
  const from = await expander.integer(offset);
  const first = from < 0 ? list.end + from : from;
  const count = length && (await expander.integer(length));
  if (count !== undefined && count < 0) throw new ShellError(`${count}: substring expression < 0`);
  const keys = first < 0 ? [] : list.keys().filter((key, at) => (list.associative ? at : Number(key)) >= first);
  return keys.slice(0, count).map((key) => list.get(key)!);
}

async function editOf(expander: Expander, { operation, text }: Parameter): Promise<(value: string) => string> {
  switch (operation?.type) {
    case "Remove": {
      const pattern = await expander.pattern(operation.operand);
      return (value) => removeAffix(value, operation.operator, pattern);
    }
    case "Replace": {
      const pattern = await expander.pattern(operation.pattern);
      const replacement = await expander.text(operation.replacement);
      return (value) => replaceMatches(value, operation.operator, pattern, replacement);
    }
    case "Slice": {
      const offset = await expander.integer(operation.offset);
      const length = operation.length && (await expander.integer(operation.length));
      return (value) => Array.from(value).slice(offset).slice(0, length).join("");
    }
    case "CaseModification":
      return (value) =>
        value.replace(operation.operator.length === 1 ? /^./su : /.+/su, (letters) =>
          operation.operator.startsWith("^") ? letters.toUpperCase() : letters.toLowerCase(),
        );
  }
  throw unsupported(`the expansion ${text}`);
}
