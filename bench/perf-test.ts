// RabbitMQ's own load generator. Maven fetches it into .cache on first use.

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { PACKAGE_DIR } from "../cli/paths";
import { median } from "./figure";

const VERSION = "2.22.1";
const HOME = path.join(PACKAGE_DIR, ".cache", `perf-test-${VERSION}`);
const JARS = path.join(HOME, "jars");
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>warren</groupId><artifactId>bench</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>com.rabbitmq</groupId><artifactId>perf-test</artifactId><version>${VERSION}</version></dependency>
  </dependencies>
</project>`;
/** Java compiles itself during the first seconds, so they do not count. */
const SECONDS = { warming: 4, measured: 5 };

const run = promisify(execFile);

export async function fetchPerfTest(): Promise<void> {
  if (existsSync(JARS)) return;
  mkdirSync(HOME, { recursive: true });
  writeFileSync(path.join(HOME, "pom.xml"), POM);
  await run("mvn", ["--batch-mode", "--quiet", "dependency:copy-dependencies"], { cwd: HOME });
  renameSync(path.join(HOME, "target/dependency"), JARS);
}

/** The messages received in a second, and their median wait from publisher to consumer, each in the median second. */
export async function underLoad(url: string, options: string): Promise<{ rate: number; waitMs: number }> {
  const perfTest = ["-cp", path.join(JARS, "*"), "com.rabbitmq.perf.PerfTest", "--uri", url, ...options.split(" ")];
  const { stdout: report } = await run("java", [...perfTest, "--time", String(SECONDS.warming + SECONDS.measured)]);
  const lines = report.matchAll(/time ([\d.]+) s.* received: (\d+) msg\/s.* consumer latency: \d+\/(\d+)\/\S+ µs/g);
  const seconds = [...lines].filter(([, time]) => Number(time) > SECONDS.warming + 0.5);
  if (seconds.length === 0) throw new Error(`PerfTest gave no figures:\n${report}`);
  const middle = (column: number): number => median(seconds.map((second) => Number(second[column])));
  return { rate: middle(2), waitMs: middle(3) / 1000 };
}
