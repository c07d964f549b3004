// Calls over the admin port's WebSocket route, in protobuf's JSON mapping.
import type { CallFailure, Calls } from "generated/api";
import type { Reason } from "generated/constants";
import { CallError, hasReason, isReason, retrying, unreachable } from "./retry";

export { CallError };

/** How long the first try at a call waits for its reply. Each later try waits that much longer. */
const REPLY_WAIT_MS = 10_000;

const TOKEN_KEY = "packraid.token";
const TOKEN_REFUSALS: Reason[] = ["NO_TOKEN", "BAD_TOKEN", "TOKEN_EXPIRED", "TOKEN_LAPSED", "WRONG_ROLE"];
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

/** A message as a client sends it: any field may be left at its default. */
export type Sent<Message> = { [Field in keyof Message]?: Sent<Message[Field]> };

type Method = keyof Calls;
type UnaryMethod = { [M in Method]: Calls[M]["streams"] extends true ? never : M }[Method];
/** A request id is never left out, because every call may be sent again. */
type RequestOf<M extends Method, Whole = Calls[M]["request"]> = Sent<Whole> &
  Pick<Whole, keyof Whole & "requestId">;
type ReplyOf<M extends Method> = Calls[M]["reply"];

/** One call, which is one socket. */
export class Call<M extends Method> {
  private readonly socket: WebSocket;
  private readonly unsent: string[] = [];

  constructor(method: M, first: RequestOf<M>, listener: Listener<ReplyOf<M>>, laggy = false) {
    const token = sessionStorage.getItem(TOKEN_KEY);
    const url = `${location.origin.replace("http", "ws")}/ws/packraid.v1.${method}`;
    const protocols = token ? ["packraid.v1", `bearer.${token}`] : [];
    this.socket = new WebSocket(laggy ? `${url}?link=standard` : url, protocols);

    this.socket.onopen = () => this.unsent.splice(0).forEach((text) => this.socket.send(text));
    this.socket.onmessage = ({ data }: MessageEvent<string>) => {
      const reply = JSON.parse(data) as ReplyOf<M> & CallFailure;
      if (!reply.error) return listener.message(reply);
      this.cancel();
      const { code, reason, message } = reply.error;
      const stopping = isReason(reason, "SERVER_STOPPING");
      const failure = stopping ? unreachable() : new CallError(code, reason, message);
      if (isTokenRefusal(failure)) tokenRefused(token ? message : "");
      listener.end(failure);
    };
    this.socket.onclose = ({ code }) => listener.end(code === 1000 ? undefined : unreachable());
    this.send(first);
  }

  send(request: RequestOf<M>): void {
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

function callOnce<M extends Method>(method: M, request: RequestOf<M>, waitMs: number): Promise<ReplyOf<M>> {
  let call: Call<M>;
  let timer = 0;
  return new Promise<ReplyOf<M>>((resolve, reject) => {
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
export function unary<M extends UnaryMethod>(method: M): (request: RequestOf<M>) => Promise<ReplyOf<M>> {
  return (request) => retrying((failures) => callOnce(method, request, REPLY_WAIT_MS * (1 + failures)));
}
