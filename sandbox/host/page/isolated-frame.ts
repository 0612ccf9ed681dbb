// With no `allow-same-origin` the frame has no storage and cannot touch the page. With this policy neither it nor
// its workers can reach a network, so even its own script has to be posted in.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:";
const BOOTSTRAP =
  "onmessage = (event) => { if (event.source === parent) { onmessage = null; (0, eval)(event.data); } }";

/** The frame in which learner code runs. */
export class IsolatedFrame {
  private element: HTMLIFrameElement | undefined;

  /** Replaces the frame with a new one, which runs `script` and then receives `port`. */
  open(script: string, port: MessagePort): void {
    this.close();
    const element = (this.element = document.createElement("iframe"));
    element.sandbox.add("allow-scripts");
    element.hidden = true;
    element.title = "Sandbox for programs";
    element.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${BOOTSTRAP}</script>`;
    const start = (): void => {
      element.contentWindow!.postMessage(script, "*");
      element.contentWindow!.postMessage(null, "*", [port]);
    };
    element.addEventListener("load", start, { once: true });
    document.body.append(element);
  }

  close(): void {
    this.element?.remove();
  }
}
