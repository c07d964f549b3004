// Calls over the admin port's WebSocket route, in protobuf's JSON mapping.
import { CallError, hasReason, retrying, unreachable } from "./retry";

export { CallError };

/** How long the first try at a call waits for its reply. Each later try waits that much longer. */
const REPLY_WAIT_MS = 10_000;

const TOKEN_KEY = "packraid.token";
const TOKEN_REFUSALS = ["NO_TOKEN", "BAD_TOKEN", "TOKEN_EXPIRED", "TOKEN_LAPSED", "WRONG_ROLE"];
let tokenRefused: (why: string) => void = () => undefined;

export function onTokenRefused(listener: (why: string) => void): void {
  tokenRefused = listener;
}

export function isTokenRefusal(error: unknown): boolean {
  return hasReason(error, ...TOKEN_REFUSALS);
}

export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

/** For request ids and player keys. */
export function newSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");
}

export interface Listener<Reply> {
  message(reply: Reply): void;
  /** Called once, unless the call is cancelled. No error means that it ended well. */
  end(error?: CallError): void;
}

interface Failure {
  error?: { code: number; reason: string; message: string };
}

/** One call, which is one socket. `method` is "RaidService/WatchEvents" or the like. */
export class Call<Request, Reply extends object> {
  private readonly socket: WebSocket;
  private readonly unsent: string[] = [];

  constructor(method: string, first: Request, listener: Listener<Reply>, laggy = false) {
    const token = sessionStorage.getItem(TOKEN_KEY);
    const url = `${location.origin.replace("http", "ws")}/ws/packraid.v1.${method}`;
    const protocols = token ? ["packraid.v1", `bearer.${token}`] : [];
    this.socket = new WebSocket(laggy ? `${url}?link=standard` : url, protocols);

    this.socket.onopen = () => this.unsent.splice(0).forEach((text) => this.socket.send(text));
    this.socket.onmessage = ({ data }: MessageEvent<string>) => {
      const reply = JSON.parse(data) as Reply & Failure;
      if (!reply.error) return listener.message(reply);
      this.cancel();
      const { code, reason, message } = reply.error;
      const failure = reason === "SERVER_STOPPING" ? unreachable() : new CallError(code, reason, message);
      if (isTokenRefusal(failure)) tokenRefused(token ? message : "");
      listener.end(failure);
    };
    this.socket.onclose = ({ code }) => listener.end(code === 1000 ? undefined : unreachable());
    this.send(first);
  }

  send(request: Request): void {
    const text = JSON.stringify(request);
    if (this.socket.readyState === WebSocket.CONNECTING) this.unsent.push(text);
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  cancel(): void {
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.onopen = () => this.socket.close();
    if (this.socket.readyState === WebSocket.OPEN) this.socket.close();
  }
}

function callOnce<Request, Reply extends object>(
  method: string,
  request: Request,
  waitMs: number,
): Promise<Reply> {
  let call: Call<Request, Reply>;
  let timer = 0;
  return new Promise<Reply>((resolve, reject) => {
    call = new Call(method, request, { message: resolve, end: (error) => reject(error ?? unreachable()) });
    timer = setTimeout(() => reject(unreachable()), waitMs);
  }).finally(() => {
    clearTimeout(timer);
    call.cancel();
  });
}

/**
 * Makes a function for a call that has one reply. It sends the same request, and so the same request id, until
 * the server answers or refuses it for good, and then rejects with a CallError.
 */
export function unary<Request, Reply extends object>(method: string): (request: Request) => Promise<Reply> {
  return (request) => retrying((failures) => callOnce(method, request, REPLY_WAIT_MS * (1 + failures)));
}
