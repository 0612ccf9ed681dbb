import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { chromium, type Browser, type CDPSession, type Page } from "playwright-core";
import sirv from "sirv";
import type { CheckRequest, Verdict } from "../sandbox/grader/verdict";
import type { RunReport, RunRequest, Sandbox } from "../sandbox/host/shared/api";
import type {} from "../sandbox/host/page/headless-page";
import { browserLaunchOptions, whyNotStarted } from "./find-browser";
import { MemoryWatch, OUT_OF_MEMORY } from "./memory-watch";
import { serveBundle } from "./packages/serve-bundles";
import { ASSETS_DIR } from "./paths";
import { UserError } from "./user-error";

const BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,"><body><script src="/sandbox/headless.js"></script>';

/** The browser or the page died during a call. Nothing is known of the programs that were running. */
export class BrowserLost extends UserError {
  constructor() {
    super("the browser crashed or was closed before the programs had finished.");
  }
}

/**
 * The same sandbox that the lesson page has, in a page of its own. Calls go by a DevTools session, because Playwright
 * gives up on a page when any of its frames crashes, while the sandbox recovers from the crash of its isolated frame.
 */
export class HeadlessSandbox {
  /** Hears of a crash of the page or of its frame, unless a program was stopped for its memory. */
  onCrash: (() => void) | undefined;
  private readonly calls = new Set<() => void>();

  constructor(
    readonly page: Page,
    private readonly session: CDPSession,
  ) {
    const abandonCalls = (): void => this.calls.forEach((abandon) => abandon());
    session.on("Inspector.targetCrashed", abandonCalls);
    page.on("close", abandonCalls);
  }

  crashed(forMemory: boolean): void {
    if (forMemory) this.call("replaceFrame", OUT_OF_MEMORY).catch(() => {});
    else this.onCrash?.();
  }

  check(request: CheckRequest): Promise<Verdict> {
    return this.call("check", request);
  }

  run(request: RunRequest): Promise<RunReport> {
    return this.call("run", request);
  }

  async forgetLearner(): Promise<void> {
    await this.call("forgetLearner", null);
  }

  close(): Promise<void> {
    return this.page.context().close();
  }

  private call<Result>(method: keyof Sandbox, request: unknown): Promise<Result> {
    const expression = `sandbox.${method}(${JSON.stringify(request)}).then((result) => JSON.stringify(result ?? null), (error) => Promise.reject(error.message))`;
    let abandon: () => void;
    return new Promise<Result>((resolve, reject) => {
      this.calls.add((abandon = () => reject(new BrowserLost())));
      this.session.send("Runtime.evaluate", { expression, awaitPromise: true }).then(({ result, exceptionDetails }) => {
        if (exceptionDetails) reject(new UserError(String(result.value ?? result.description)));
        else resolve(JSON.parse(result.value as string) as Result);
      }, abandon);
    }).finally(() => this.calls.delete(abandon));
  }
}

export class HeadlessBrowser {
  private readonly memory: MemoryWatch;
  /** By the id of its browser context. */
  private readonly sandboxes = new Map<string | undefined, HeadlessSandbox>();

  private constructor(
    readonly browser: Browser,
    private readonly server: Server,
    session: CDPSession,
  ) {
    this.memory = new MemoryWatch(session);
    // Playwright tells only of a page's first crash.
    const contexts = new Map<string, string | undefined>();
    session.on("Target.targetCreated", ({ targetInfo: { type, targetId, browserContextId } }) => {
      if (type === "page" || type === "iframe") contexts.set(targetId, browserContextId);
    });
    session.on("Target.targetCrashed", ({ targetId }) =>
      this.sandboxes.get(contexts.get(targetId))?.crashed(this.memory.claimCrash()),
    );
  }

  static async launch(): Promise<HeadlessBrowser> {
    const options = browserLaunchOptions();
    const browser = await chromium.launch(options).catch((error: Error) => {
      throw new UserError(whyNotStarted(options.executablePath!, error.message));
    });
    const assets = sirv(ASSETS_DIR, { dev: true });
    const server = createServer((request, response) => {
      if (request.url === "/") response.setHeader("Content-Type", "text/html").end(BLANK_PAGE);
      else if (!serveBundle(request, response)) assets(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const session = await browser.newBrowserCDPSession();
    await session.send("Target.setDiscoverTargets", { discover: true });
    return new HeadlessBrowser(browser, server, session);
  }

  /** Each sandbox has a browser context of its own, so a crash in one leaves the others alone. */
  async openSandbox(): Promise<HeadlessSandbox> {
    const page = await this.memory.sparing(() => this.openPage());
    const session = await page.context().newCDPSession(page);
    const sandbox = new HeadlessSandbox(page, session);
    this.sandboxes.set((await session.send("Target.getTargetInfo")).targetInfo.browserContextId, sandbox);
    return sandbox;
  }

  private async openPage(): Promise<Page> {
    const page = await (await this.browser.newContext()).newPage();
    if (process.env["WARREN_DEBUG"]) {
      page.on("console", (message) => console.error(message.text())).on("pageerror", (error) => console.error(error));
    }
    await page.goto(`http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`);
    return page;
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await this.browser.close();
  }
}
