// A frozen server or a dead link closes no socket, so the page keeps asking whether the server is there.
import { sleep } from "./retry";

const ASK_EVERY_MS = 1000;
const MAX_WAIT_MS = 10_000;
/** How long the server may be silent before the page says that it is lost. */
export const LOST_AFTER_MS = 1500;

let lost = false;
const listeners: (() => void)[] = [];

export function isServerLost(): boolean {
  return lost;
}

export function onServerLostOrBack(listener: () => void): void {
  listeners.push(listener);
}

function setLost(value: boolean): void {
  if (lost === value) return;
  lost = value;
  for (const listener of listeners) listener();
}

/** Any status is an answer: a server that drains is unhealthy, and still there. */
async function answers(): Promise<boolean> {
  const abandon = new AbortController();
  const timers = [
    setTimeout(() => setLost(true), LOST_AFTER_MS),
    setTimeout(() => abandon.abort(), MAX_WAIT_MS),
  ];
  try {
    await fetch("/healthz", { method: "HEAD", cache: "no-store", signal: abandon.signal });
    return true;
  } catch {
    return false;
  } finally {
    timers.forEach(clearTimeout);
  }
}

export async function runHeartbeat(): Promise<never> {
  for (;;) {
    await sleep(ASK_EVERY_MS);
    setLost(!(await answers()));
  }
}
