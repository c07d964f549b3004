// Calls over the admin port's WebSocket route, in protobuf's JSON mapping.

export class CallError extends Error {
  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

/** The server could not be reached, or the connection broke. */
export const UNREACHABLE = "UNREACHABLE";

export const RETRY_MS = 2000;

const TOKEN_KEY = "packraid.token";
const TOKEN_REFUSALS = ["NO_TOKEN", "BAD_TOKEN", "TOKEN_EXPIRED", "TOKEN_LAPSED", "WRONG_ROLE"];
let tokenRefused: (why: string) => void = () => undefined;

export function onTokenRefused(listener: (why: string) => void): void {
  tokenRefused = listener;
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
  error?: { reason: string; message: string };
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

    let failure: CallError | undefined;
    this.socket.onopen = () => this.unsent.splice(0).forEach((text) => this.socket.send(text));
    this.socket.onmessage = ({ data }: MessageEvent<string>) => {
      const reply = JSON.parse(data) as Reply & Failure;
      if (reply.error) failure = new CallError(reply.error.reason, reply.error.message);
      else listener.message(reply);
    };
    this.socket.onclose = ({ code }) => {
      if (failure && TOKEN_REFUSALS.includes(failure.reason)) tokenRefused(token ? failure.message : "");
      const cut = code === 1000 ? undefined : new CallError(UNREACHABLE, "the server cannot be reached");
      listener.end(failure?.reason === "SERVER_STOPPING" ? cut : (failure ?? cut));
    };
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

/** Repeats a call that changes nothing for as long as the server cannot be reached. */
export async function patiently<Reply>(read: () => Promise<Reply>): Promise<Reply> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof CallError) || error.reason !== UNREACHABLE) throw error;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
    return patiently(read);
  }
}

/** Makes a function for a call that has one reply. It rejects with a CallError. */
export function unary<Request, Reply extends object>(method: string): (request: Request) => Promise<Reply> {
  return (request) =>
    new Promise((message, end) => {
      new Call<Request, Reply>(method, request, { message, end });
    });
}
