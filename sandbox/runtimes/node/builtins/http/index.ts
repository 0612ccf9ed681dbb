import { HTTPParser } from "http-parser-js";
import { perProgram } from "../../running";
import { urlToHttpOptions } from "../url";
import { Agent, SecureAgent } from "./agent";
import { ClientRequest, type RequestOptions } from "./client";
import { validateHeaderName, validateHeaderValue } from "./headers";
import { IncomingMessage } from "./incoming";
import { OutgoingMessage } from "./outgoing";
import { Server, ServerResponse } from "./server";

interface Client {
  Agent: typeof Agent;
  globalAgent: Agent;
  /** Takes an address, options, or both, and then a callback. */
  request(...args: unknown[]): ClientRequest;
  get(...args: unknown[]): ClientRequest;
}

function clientWith(AgentClass: typeof Agent): Client {
  const state = perProgram(() => ({ agent: new AgentClass({ keepAlive: true, timeout: 5000 }) }));
  function request(...args: unknown[]): ClientRequest {
    const parts = args.map((part) =>
      typeof part === "string" || part instanceof URL ? urlToHttpOptions(new URL(part)) : part,
    );
    const outgoing = new ClientRequest(Object.assign({}, ...parts) as RequestOptions, state().agent);
    const callback = args.find((argument) => typeof argument === "function");
    return callback ? outgoing.once("response", callback as () => void) : outgoing;
  }
  return {
    Agent: AgentClass,
    get globalAgent() {
      return state().agent;
    },
    set globalAgent(agent) {
      state().agent = agent;
    },
    request,
    get: (...args) => request(...args).end(),
  };
}

export const http = Object.assign(clientWith(Agent), {
  METHODS: HTTPParser.methods.toSorted(),
  STATUS_CODES: HTTP_STATUS_CODES,
  maxHeaderSize: HTTPParser.maxHeaderSize,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer: (...args: unknown[]) => new Server(...args),
  validateHeaderName,
  validateHeaderValue,
});

export const https = clientWith(SecureAgent);
