import { beforeAll, expect, test } from "vitest";
import { projectPackages } from "../../cli/packages/project-packages";
import type { Package } from "../../sandbox/packages/package";
import { useSandbox } from "../support/sandbox";

const VERSION = "1.5.2";
const sandbox = useSandbox();
let newer: Package[];
beforeAll(async () => void (newer = await projectPackages(".", { "requirements.txt": `pika==${VERSION}` }, [])));

test("a program gets the newer pika in place of the built-in one, and its connection for threads", async () => {
  const source = `import importlib.metadata, pika
connection = pika.Connection(pika.ConnectionParameters())
print(pika.__version__, importlib.metadata.version("pika"), connection.channel().queue_declare("a", durable=True).method.queue)
connection.close()`;
  const request = {
    files: { "main.py": source },
    commands: ["python main.py"],
    packages: newer,
    untilSeconds: 9,
    seed: 1,
  };
  const { terminals } = await sandbox.page.evaluate((each) => window.sandbox.run(each), request);
  expect(terminals[0]).toMatchObject({ stdout: `${VERSION} ${VERSION} a\n`, exitCode: 0 });
});
