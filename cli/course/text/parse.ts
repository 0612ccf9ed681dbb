import { createProcessor } from "@mdx-js/mdx";
import type { Node, Root, RootContent } from "mdast";
import type { MdxFlowExpression, MdxJsxFlowElement, MdxJsxTextElement, MdxTextExpression } from "mdast-util-mdx";
import remarkGfm from "remark-gfm";
import type { z } from "zod";
import { runsInSandbox } from "../../../sandbox/languages/native";
import { componentSchemas, langSchema, type ComponentName } from "../../../sandbox/lesson/components";
import type { LessonSource } from "../front-matter";
import { isSetIn } from "../native-languages";
import { fail } from "../problem";
import { parseForAuthor } from "../schema-issues";
import { expandFences, type IsNative } from "./fences";
import { literalValue, NotLiteral } from "./literal";
import { plainText, tag, type Report, type Tag } from "./tree";

type JsxElement = MdxJsxFlowElement | MdxJsxTextElement;

const INLINE_HTML = "a abbr b br code del em i img kbd mark s small source span strong sub sup track u wbr".split(" ");
const BLOCK_HTML = "audio blockquote dd details div dl dt figcaption figure hr iframe p summary video".split(" ");
const EMPTY_HTML = "br hr img source track wbr".split(" ");
const INLINE_COMPONENTS = ["Lang", "File", "Term", "Run"];
const BRACES_HINT = "Put it in backticks, or write \\{ for a plain brace";

const parser = createProcessor({ remarkPlugins: [remarkGfm] });

/** Markdown and HTML allow these, so the parser's own words would puzzle an author. */
const PLAIN_WORDS: [reason: RegExp, message: string][] = [
  [/`!` .* before name/, "write a comment as {/* text */}, and not as <!-- text -->"],
  [/create a link in MDX/, "write a link as [text](address), or bare, and not within < and >"],
  [/ (before|in|after) name, /, "a < here starts a tag. If it is text, put it in backticks, or write \\<"],
  [/ before attribute value, /, 'give an attribute\'s value as name="text" or as name={2}, with straight quotes'],
  [new RegExp(`^Expected a closing tag for \`<(${EMPTY_HTML.join("|")})>`), "close this tag itself, as in <br />"],
];

function parseMdx({ file, body }: LessonSource): Root {
  try {
    return parser.parse(body) as Root;
  } catch (error) {
    const { reason = String(error), line, source } = error as { reason?: string; line?: number; source?: string };
    // For a tag that is never closed, only the message says where it was opened.
    const opened = /^Expected a closing tag.*?\((\d+):\d+/.exec(reason)?.[1];
    const hint = source === "micromark-extension-mdx-expression" ? `. ${BRACES_HINT}` : "";
    const plain = PLAIN_WORDS.find(([pattern]) => pattern.test(reason))?.[1];
    return fail(file, Number(opened ?? line ?? 1), plain ?? `this is not valid MDX: ${reason}${hint}`);
  }
}

function attributesOf(element: JsxElement): Tag["props"] {
  const entries = element.attributes.map((attribute) => {
    if (attribute.type !== "mdxJsxAttribute") throw new NotLiteral();
    const { name, value } = attribute;
    return [name, typeof value === "string" ? value : value ? literalValue(value.data?.estree) : true] as const;
  });
  return Object.fromEntries(entries);
}

function htmlFault({ name, props, children }: Tag): string | undefined {
  const script = Object.keys(props).find((key) => /^(on|dangerously|ref$|children$)/i.test(key));
  if (script) return `<${name}> cannot have \`${script}\``;
  const { style = {} } = props;
  if (typeof style !== "object" || Array.isArray(style)) return 'write a style as style={{ width: "50%" }}';
  if (/url\(\s*(?!["'\\\s]*(https?:|data:|#))/i.test(JSON.stringify(style))) {
    return "a style cannot name a file of the course, which would not be published: show it with <img>";
  }
  if (EMPTY_HTML.includes(name) && children.length > 0) return `<${name}> can hold nothing`;
  return undefined;
}

/** Returns nothing for an element with an error, so that later steps meet only valid ones. */
function tagOf(element: JsxElement, children: RootContent[], report: Report, isNative: IsNative): Tag | undefined {
  const name = element.name ?? "";
  const node = tag(name, attributesOf(element), children, element);
  let faults: string[];
  if (Object.hasOwn(componentSchemas, name)) {
    const schema: z.ZodType<Tag["props"]> =
      name === "Lang"
        ? langSchema([...Object.keys(node.props), String(node.props["only"])].filter(isNative))
        : componentSchemas[name as ComponentName];
    const result = parseForAuthor(schema, node.props, "attribute");
    if ("value" in result) return { ...node, props: result.value };
    faults = result.issues.map(
      ({ message }) => `<${name}>: ${message.replace(/give a (whole )?number$/, "$&, as in {2}")}`,
    );
  } else if (INLINE_HTML.includes(name) || BLOCK_HTML.includes(name)) {
    const fault = htmlFault(node);
    if (!fault) return node;
    faults = [fault];
  } else {
    faults = [`unknown component <${name}> (there are ${Object.keys(componentSchemas).join(", ")})`];
  }
  for (const fault of faults) report(element, fault);
  return undefined;
}

function expressionText(node: MdxFlowExpression | MdxTextExpression): RootContent[] {
  const isComment = node.data?.estree?.body.length === 0;
  if (isComment) return [];
  const value = literalValue(node.data?.estree);
  if (typeof value !== "string" && typeof value !== "number") throw new NotLiteral();
  return [{ type: "text", value: String(value), position: node.position }];
}

const isBlank = (node: RootContent): boolean => node.type === "text" && node.value.trim() === "";

/**
 * MDX puts an element that is written on one line into a paragraph. This lifts the ones that are blocks out again, so
 * that authors need not mind blank lines.
 */
function liftBlocks(nodes: RootContent[], at: Node): RootContent[] {
  const onlyCommands = nodes.every((node) => isBlank(node) || (node.type === "tag" && node.name === "Run"));
  const isBlock = ({ name }: Tag): boolean => onlyCommands || ![...INLINE_COMPONENTS, ...INLINE_HTML].includes(name);
  const blocks: RootContent[] = [];
  let inline: RootContent[] = [];

  function endParagraph(): void {
    if (!inline.every(isBlank))
      blocks.push({ type: "paragraph", children: inline, position: at.position } as RootContent);
    inline = [];
  }

  for (const node of nodes) {
    if (node.type === "tag" && isBlock(node)) {
      endParagraph();
      const holdsBlocks = Object.hasOwn(componentSchemas, node.name);
      blocks.push(holdsBlocks ? { ...node, children: liftBlocks(node.children, node) } : node);
    } else inline.push(node);
  }
  endParagraph();
  return blocks;
}

function convert(node: RootContent, report: Report, isNative: IsNative): RootContent[] {
  const children = "children" in node ? convertAll(node.children, report, isNative) : [];
  try {
    switch (node.type) {
      case "mdxjsEsm":
        report(
          node,
          "a lesson cannot import or export; its components need no import. If this is prose, reword its start",
        );
        return [];
      case "mdxFlowExpression":
      case "mdxTextExpression":
        return expressionText(node);
      case "mdxJsxFlowElement":
      case "mdxJsxTextElement":
        return [tagOf(node, children, report, isNative) ?? []].flat();
      case "paragraph":
        return liftBlocks(children, node);
      default:
        return ["children" in node ? ({ ...node, children } as RootContent) : node];
    }
  } catch (error) {
    if (!(error instanceof NotLiteral)) throw error;
    report(node, `{…} may hold only a plain value, such as {2} or {["a"]}. If this is text: ${BRACES_HINT}`);
    return [];
  }
}

function convertAll(nodes: RootContent[], report: Report, isNative: IsNative): RootContent[] {
  return expandFences(
    nodes.flatMap((node) => convert(node, report, isNative)),
    report,
    isNative,
  );
}

export function parseText(source: LessonSource, report: Report): Root {
  const children = convertAll(parseMdx(source).children, report, (id) => !runsInSandbox(id) && isSetIn(source.dir, id));
  // The page prints the title, which Markdown's habit would repeat.
  const [first] = children;
  if (first?.type === "heading" && first.depth === 1 && plainText(first.children) === source.frontMatter.value.title)
    children.shift();
  return { type: "root", children };
}
