// Safari's engine, as WebKitGTK. Its driver speaks plain WebDriver, and needs a display.

import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { vi } from "vitest";
import { listen } from "../../cli/site/listen";
import { testLessonIn } from "../support/other-browsers";

const [ENTER, CONTROL] = ["\uE007", "\uE009"];

async function freePort() {
  await using server = createServer();
  return (await listen(server, { host: "127.0.0.1", port: 0 })).port;
}

testLessonIn(async () => {
  const port = await freePort();
  const command = ["-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", `--port=${port}`];
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-driver.pid!);

  async function call(method: string, address: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${address}`, { method, body: body && JSON.stringify(body) });
    const { value } = (await response.json()) as { value: any };
    if (!response.ok) throw new Error(`${address} ${JSON.stringify(body)}: ${value.error} ${value.message}`);
    return value;
  }

  async function startSession() {
    await vi.waitFor(() => call("GET", "/status"), { timeout: 60_000 });
    return call("POST", "/session", { capabilities: { alwaysMatch: { timeouts: { implicit: 30_000 } } } });
  }

  const { sessionId } = await startSession().catch((error: unknown) => {
    stop();
    throw error;
  });
  const post = (address: string, body = {}) => call("POST", `/session/${sessionId}${address}`, body);
  const keys = (actions: object[]) => post("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  const stroke = (value: string, between: object[] = []) => [
    { type: "keyDown", value },
    ...between,
    { type: "keyUp", value },
  ];
  await post("/window/rect", { width: 1366, height: 820 });
  return {
    goto: (url) => post("/url", { url }),
    evaluate: (expression) => post("/execute/sync", { script: `return ${expression}`, args: [] }),
    async click(xpath) {
      const [id] = Object.values<string>(await post("/element", { using: "xpath", value: xpath }));
      await post(`/element/${id}/click`);
    },
    type: (text) => keys(Array.from(text.replaceAll("\n", ENTER)).flatMap((key) => stroke(key))),
    selectAll: () => keys(stroke(CONTROL, stroke("a"))),
    close: () => call("DELETE", `/session/${sessionId}`).finally(stop),
  };
}, "is refused");
