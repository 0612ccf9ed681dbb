// What Debian's HAProxy and the simulated one must both do. Servers a, b and c greet each client with their name.

export interface Client {
  /** The server's name, or "" if the proxy hung up. */
  greeting: string;
  isClosed(): boolean;
  send(): void;
  close(): void;
}

export interface Rig {
  setServer(name: string, isUp: boolean): Promise<void>;
  connect(): Promise<Client>;
  wait(ms: number): Promise<void>;
}

/** Far longer than the checks need to notice a change. */
const NOTICED_MS = 2500;
const CHECKED = "check inter 200ms rise 2 fall 2";

async function greetings(rig: Rig, count: number) {
  let names = "";
  for (let n = 0; n < count; n++) names += (await rig.connect()).greeting || "-";
  return names;
}

const sorted = (names: string) => Array.from(names).sort().join("");

/** In `lines`, `@a` stands for that server's address. */
export const SCENARIOS: Record<string, { lines: string[]; play: (rig: Rig) => Promise<unknown>; expected: unknown }> = {
  "round robin takes the servers in turn": {
    lines: ["balance roundrobin", "server a @a", "server b @b", "server c @c"],
    play: (rig) => greetings(rig, 6),
    expected: "abcabc",
  },
  "weights set the shares": {
    lines: ["balance roundrobin", "server a @a weight 3", "server b @b", "server c @c weight 0"],
    play: async (rig) => sorted(await greetings(rig, 8)),
    expected: "aaaaaabb",
  },
  "least connections fills the gap": {
    lines: ["balance leastconn", "server a @a", "server b @b", "server c @c"],
    async play(rig) {
      const clients = [];
      for (let n = 0; n < 6; n++) clients.push(await rig.connect());
      for (const client of clients) if (client.greeting === "b") client.close();
      await rig.wait(1000);
      return [sorted(clients.map(({ greeting }) => greeting).join("")), await greetings(rig, 2)];
    },
    expected: ["aabbcc", "bb"],
  },
  "the first backup stands in, until the server is back": {
    lines: [`server a @a ${CHECKED}`, `server b @b ${CHECKED} backup`, `server c @c ${CHECKED} backup`],
    async play(rig) {
      const seen = [await greetings(rig, 2)];
      for (const [name, isUp] of [
        ["a", false],
        ["b", false],
        ["c", false],
        ["a", true],
      ] as const) {
        await rig.setServer(name, isUp);
        await rig.wait(NOTICED_MS);
        seen.push(await greetings(rig, 2));
      }
      return seen;
    },
    expected: ["aa", "bb", "cc", "--", "aa"],
  },
  "without checks, a dead server keeps its turn": {
    lines: ["balance roundrobin", "retries 1", "server a @a", "server b @b"],
    play: (rig) => rig.setServer("a", false).then(() => greetings(rig, 4)),
    expected: "-b-b",
  },
  "redispatch tries another": {
    lines: ["balance roundrobin", "option redispatch", "server a @a", "server b @b"],
    play: (rig) => rig.setServer("a", false).then(() => greetings(rig, 3)),
    expected: "bbb",
  },
  "an idle client is cut, and one that sends is not": {
    lines: ["timeout client 3s", "server a @a"],
    async play(rig) {
      const [idle, busy] = [await rig.connect(), await rig.connect()];
      for (let n = 0; n < 10; n++) await rig.wait(500).then(() => busy.send());
      return [idle.isClosed(), busy.isClosed()];
    },
    expected: [true, false],
  },
};

export function configOf(lines: string[], bind: string, addressOf: (name: string) => string) {
  const body = lines.map((line) => `  ${line.replace(/@(\w)/, (_, name: string) => addressOf(name))}`);
  const defaults = ["defaults", "  mode tcp", "  timeout connect 2s", "  timeout client 1h", "  timeout server 1h"];
  return [...defaults, "listen rabbit", `  bind ${bind}`, ...body, ""].join("\n");
}
