import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCommand } from "../../sandbox/containers/syntax";
import type { LogEvent } from "../../sandbox/events/log-event";
import { quote } from "../../sandbox/shell/syntax";
import { SEED } from "../support/seeds";
import { testShell } from "../support/shell";

const DOCKERFILE = `# syntax=docker/dockerfile:1
ARG BASE=alpine
FROM postgres AS unused
FROM \${BASE}:3.20 as builder
ARG WORD=default
WORKDIR /src
COPY . .
RUN apk add --no-cache curl && \\
    # a comment between continued lines
    adduser -D app && \\
    echo "$WORD" > word.txt
RUN <<EOT
sed -i 's/old/new/' notes/a.txt
EOT

from busybox
ENV GREETING="hello there" PLACE=/app
ENV OLD_STYLE two words
WORKDIR $PLACE
COPY --from=builder --chown=app /src/word.txt /src/notes ./
COPY --from=builder /src/*.md docs/
ENTRYPOINT ["sh", "-c"]
CMD ["echo $GREETING, $OLD_STYLE; cat word.txt a.txt; ls . docs"]
`;
const FILES = { "notes/a.txt": "old\n", "notes/b.log": "", "notes/keep.log": "", "read.md": "" };
const IGNORED = "# logs\n**/*.log\n!notes/keep.log\n";

test.each([
  ["as written", (text: string) => text],
  ["as Windows saves it", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["with spaces at the ends of lines", (text: string) => text.replaceAll("\n", "  \n").trimEnd()],
])("builds a Dockerfile of several stages, %s", async (_, save) => {
  const { run } = testShell({ ...FILES, Dockerfile: save(DOCKERFILE), ".dockerignore": save(IGNORED) });
  expect(await run("docker build -t app --build-arg WORD=given . && docker run --rm app")).toMatchObject({
    stdout: "hello there, two words\ngiven\nnew\n.:\na.txt\ndocs\nkeep.log\nword.txt\n\ndocs:\nread.md\n",
    stderr: expect.stringContaining("apk add is skipped"),
  });
});

test.each([
  [
    "FROM alpine\nCOPY ../outside .",
    'Dockerfile:2: failed to solve: failed to compute cache key: "/outside": not found',
    false,
  ],
  ["FROM alpine\nRUN echo why; exit 3", "why\nDockerfile:2: failed to solve: process", false],
  ["FROM alpine\n\nCOPPY . .", "Dockerfile:3: dockerfile parse error: unknown instruction: COPPY", false],
  ["FROM\u00a0alpine", "no-break space", false],
  ["FROM alpine\nRUN python -V", "has no python", false],
  ["FROM golang:1.24", "The image golang:1.24 cannot run", true],
  ["FROM alpine\nRUN tar xf a.tar", "do not have that command", true],
  ["FROM alpine\nRUN wget -O /wait https://example.com/wait", "no internet", true],
  ["FROM alpine\nADD https://example.com/wait /wait", "neither downloads nor unpacks", true],
])("%j fails with its cause", async (Dockerfile, message, isOurLack) => {
  const { run, machine } = testShell({ Dockerfile });
  const types: string[] = [];
  machine.subscribe(({ type }) => types.push(type));
  expect(await run("docker build .")).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(types.includes("container.unsupported")).toBe(isOurLack);
});

test("up keeps an image that is older than its sources, and the event log says so", async () => {
  const { run, machine } = testShell({
    "compose.yaml": "services: { app: { build: . } }",
    Dockerfile: "FROM alpine\nCOPY word /\nCMD cat /word",
    word: "one\n",
  });
  const stale: LogEvent[] = [];
  machine.subscribe((event) => event.type === "image.stale" && stale.push(event));
  const up = async (line: string) => (await run(`${line} --no-log-prefix | grep -v -e Attaching -e exited`)).stdout;
  expect([await up("docker compose up"), stale]).toEqual(["one\n", []]);
  expect(await up("echo two > word; docker compose up")).toBe("one\n");
  expect(await up("docker compose up --build")).toBe("two\n");
  expect(stale).toMatchObject([{ service: "app", image: "lab-app", files: ["word"] }]);
});

test("a command that the shell quoted is split into the same words", () => {
  const property = fc.property(fc.array(fc.string()), (words) => {
    expect(splitCommand(words.map(quote).join(" "))).toEqual({ words, rest: "" });
  });
  fc.assert(property, { seed: SEED });
});
