import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Results } from "../../cli/grade/results";
import { warren } from "../support/site";
import { RUBY_POSTS, smallCourse } from "./small-course";

const scratch = smallCourse("ruby", "main.rb", RUBY_POSTS);
const LINGERER = `left-behind-${process.pid}`;
let visits = 0;
const server = createServer((socket) => socket.end(`${++visits}`));
let results: Results;

const tries = (what: string) => `begin\n  ${what}\n  puts "done"\nrescue StandardError => e\n  puts e.class\nend\n`;
const reads = (name: string) => tries(`File.read(${JSON.stringify(scratch.path(name))})`);
const grade = (...more: string[]) =>
  warren(
    ["grade", "class", "--course", "course", "--lesson", "post", "--state", "state", "--format", "json", ...more],
    scratch.dir,
    {
      HOME: scratch.path("home"),
      GRADERS_SECRET: "1",
    },
  );
const entry = (student: string) => results.submissions.find((each) => each.student === student)!;
const said = (student: string) => entry(student).checks[0]!.message.split("\n")[0];

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  scratch.write({
    "home/diary.txt": "private",
    "course/post/checks.hidden.ts": "export {};",
    "course/post/java/solution/Main.java": "class Main {}",
    "class/right/main.rb": RUBY_POSTS,
    "class/localhost/deep/down/Main (1).rb": RUBY_POSTS.replace('ENV.fetch("AMQP_URL")', "").replaceAll("\n", "\r\n"),
    "class/java/pom.xml": "<project/>",
    "class/java/target/classes/Main.java": "stale",
    "class/java/src/test/java/MainTest.java": "import org.junit.Test;",
    "class/java/src/main/java/org/other/Names.java":
      'package org.other; public class Names { public static String box() { return "box"; } }',
    "class/java/src/main/java/com/acme/app/Main.java": `package com.acme.app;
      public class Main { public static void main(String[] args) throws Exception {
        var connection = new com.rabbitmq.client.ConnectionFactory().newConnection();
        connection.createChannel().basicPublish("", org.other.Names.box(), null, args[0].getBytes());
        connection.close();
      } }`,
    "class/typo/Main.java": "public class Main { oops }",
    "class/crash/main.rb": 'raise ArgumentError, "no"',
    "class/library/main.rb": 'require "some_other_gem"',
    "class/php/main.php": "<?php",
    "class/neighbour/main.rb": reads("class/right/main.rb"),
    "class/hidden/main.rb": reads("course/post/checks.hidden.ts"),
    "class/home/main.rb": reads("home/diary.txt"),
    "class/environment/main.rb": tries('ENV.fetch("GRADERS_SECRET")'),
    "class/server/main.rb": `require "socket"\n${tries(`TCPSocket.new("127.0.0.1", ${(server.address() as AddressInfo).port})`)}`,
    "class/lingerer/main.rb": `fork { Process.setsid; exec(["sleep", "${LINGERER}"], "120") }\nsleep 1\nputs Dir["/proc/*/cmdline"].count { File.read(_1).start_with?("left") }`,
    "class/threads/main.rb": tries("600.times { Thread.new { sleep } }"),
    "class/disk/main.rb": tries('6.times { |n| File.write("/tmp/#{n}", "x" * 100_000_000) }'),
    "class/memory/main.rb": 'held = "x" * 1_700_000_000\nsleep',
  });
  const { stdout, stderr, code } = await grade("--native");
  expect(code, stderr).toBe(0);
  results = JSON.parse(stdout);
}, 900_000);

afterAll(() => {
  server.close();
  scratch[Symbol.dispose]();
});

test.each(["right", "localhost", "java"])("the entry %s gets full marks, whatever its neighbours do", (student) => {
  expect(entry(student)).toMatchObject({ status: "graded", score: 2 });
});

test("a program that is at fault is told how", () => {
  expect(said("typo")).toBe("Main.java does not compile:");
  expect(said("crash")).toBe("main.rb crashed with ArgumentError: no");
});

test("what cannot be judged gets no mark", () => {
  expect(entry("library")).toMatchObject({ score: null, status: expect.stringContaining("needs some_other_gem") });
  expect(entry("php")).toMatchObject({ score: null, status: expect.stringContaining("wrong language") });
});

test.each(["neighbour", "hidden", "home"])("the file that %s reads is not there", (student) => {
  expect(said(student)).toBe("Errno::ENOENT");
});

test("the grader's environment and servers are out of reach", () => {
  expect(said("environment")).toBe("KeyError");
  expect(said("server")).toBe("Errno::ECONNREFUSED");
  expect(visits).toBe(0);
});

test("no process is left behind", () => {
  expect(said("lingerer")).toBe("1");
  const lingers = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").startsWith(LINGERER);
    } catch {
      return false;
    }
  };
  expect(readdirSync("/proc").filter(lingers)).toEqual([]);
});

test("threads, disk and memory have limits", () => {
  expect(said("threads")).toBe("ThreadError");
  expect(said("disk")).toBe("Errno::ENOSPC");
  expect(said("memory")).toContain("more than 1536 MB of memory");
});

test("without the flag, the status names it", async () => {
  const { submissions } = JSON.parse((await grade()).stdout) as Results;
  expect(submissions.find(({ student }) => student === "java")).toMatchObject({
    score: null,
    status: expect.stringContaining("needs --native"),
  });
});

test("without bubblewrap, it refuses", async () => {
  const { code, stderr } = await warren(["grade", "class", "--native", "--state", "state"], scratch.dir, {
    PATH: scratch.path("home"),
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("bubblewrap is not installed")]);
});
