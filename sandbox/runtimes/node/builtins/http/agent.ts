import { running } from "../../running";
import { EventEmitter } from "../events";
import { net, type Socket } from "../net";
import { tls } from "../tls";

export interface ConnectionOptions {
  host?: string;
  port?: number | string;
  timeout?: number;
}

interface AgentOptions {
  keepAlive?: boolean;
  maxSockets?: number;
  maxFreeSockets?: number;
  timeout?: number;
}

/** What an agent knows of a request. */
interface Client {
  reusedSocket: boolean;
  onSocket(socket: Socket | undefined, error?: Error): void;
}

type Created = (error: Error | null, socket?: Socket) => void;

function take<Item>(lists: Record<string, Item[] | undefined>, name: string, item: Item | undefined): Item | undefined {
  const rest = lists[name]?.filter((each) => each !== item) ?? [];
  if (rest.length > 0) lists[name] = rest;
  else delete lists[name];
  return item;
}

/** Keeps connections for later requests. Its methods have Node's names, since proxy agents replace them. */
export class Agent extends EventEmitter {
  declare defaultPort: number;
  declare protocol: string;
  keepAlive: boolean;
  maxSockets: number;
  maxFreeSockets: number;
  readonly sockets: Record<string, Socket[] | undefined> = {};
  readonly freeSockets: Record<string, Socket[] | undefined> = {};
  readonly requests: Record<string, [Client, ConnectionOptions][] | undefined> = {};

  constructor(public options: AgentOptions = {}) {
    super();
    this.keepAlive = options.keepAlive ?? false;
    this.maxSockets = options.maxSockets || Infinity;
    this.maxFreeSockets = options.maxFreeSockets || 256;
  }

  getName({ host = "localhost", port = "" }: ConnectionOptions = {}): string {
    return `${host}:${port}:`;
  }

  createConnection(options: ConnectionOptions, _created?: Created): Socket | undefined {
    return net.connect(options);
  }

  addRequest(request: Client, options: ConnectionOptions): void {
    const name = this.getName(options);
    const free = take(
      this.freeSockets,
      name,
      this.freeSockets[name]?.findLast((socket) => socket.writable),
    );
    if (free) {
      request.reusedSocket = true;
      (this.sockets[name] ??= []).push(free.ref().setTimeout(options.timeout ?? this.options.timeout ?? 0));
      request.onSocket(free);
    } else if ((this.sockets[name]?.length ?? 0) < this.maxSockets) {
      this.createSocket(request, options, (error, socket) => request.onSocket(socket, error ?? undefined));
    } else {
      (this.requests[name] ??= []).push([request, options]);
    }
  }

  createSocket(_request: Client, options: ConnectionOptions, created: Created): void {
    let isCreated = false;
    const adopt: Created = (error, socket) => {
      if (isCreated) return;
      isCreated = true;
      if (socket) this.#watch(socket, this.getName(options));
      created(error, socket);
    };
    const socket = this.createConnection(
      { ...this.options, ...options, timeout: options.timeout ?? this.options.timeout },
      adopt,
    );
    if (socket) adopt(null, socket);
  }

  destroy(): void {
    for (const socket of [...Object.values(this.sockets), ...Object.values(this.freeSockets)].flat()) socket?.destroy();
  }

  #watch(socket: Socket, name: string): void {
    const isFree = (): boolean => this.freeSockets[name]?.includes(socket) ?? false;
    const serveNext = (): void => {
      const next = take(this.requests, name, this.requests[name]?.[0]);
      if (next) this.addRequest(...next);
    };
    const remove = (): void => {
      take(this.sockets, name, socket);
      take(this.freeSockets, name, socket);
      running().loop.nextTick(serveNext);
    };
    (this.sockets[name] ??= []).push(socket);
    socket.on("close", remove).on("agentRemove", remove);
    socket.on("timeout", () => isFree() && socket.destroy()).on("error", () => {});
    socket.on("free", () => {
      const isWanted =
        this.requests[name] ?? (this.keepAlive && (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets);
      if (!isWanted || !socket.writable) return void socket.destroy();
      take(this.sockets, name, socket);
      (this.freeSockets[name] ??= []).push(socket.unref().setTimeout(this.options.timeout ?? 0));
      serveNext();
    });
  }
}
Object.assign(Agent.prototype, { defaultPort: 80, protocol: "http:" });

export class SecureAgent extends Agent {
  override createConnection(options: ConnectionOptions): Socket {
    return tls.connect(options);
  }
}
Object.assign(SecureAgent.prototype, { defaultPort: 443, protocol: "https:" });
