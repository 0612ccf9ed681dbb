const { port1, port2 } = new MessageChannel();
const waiting: (() => void)[] = [];
port1.addEventListener("message", () => waiting.shift()?.());
port1.start();

/** Like a timeout of zero, but browsers neither delay nor throttle it. */
export function nextTask(): Promise<void> {
  port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}
