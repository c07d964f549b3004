// Which failures are tried again, and how soon. Every call and stream of the page goes by this.
import { CODE, type Reason, REASONS } from "generated/constants";

export class CallError extends Error {
  constructor(
    /** A gRPC status code. */
    readonly code: number,
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

const MIN_PAUSE_MS = 250;
const MAX_PAUSE_MS = 3000;

/** The server could not be reached, the connection broke, or no answer came in time. */
export function unreachable(): CallError {
  return new CallError(REASONS.UNREACHABLE.code, "UNREACHABLE", "the server cannot be reached");
}

/** Compare reasons with this, so that a misspelt one does not compile. */
export function isReason(given: string, ...reasons: Reason[]): boolean {
  return reasons.some((reason) => reason === given);
}

export function hasReason(error: unknown, ...reasons: Reason[]): boolean {
  return error instanceof CallError && isReason(error.reason, ...reasons);
}

/** The table of reasons decides, as it does in the C++ client. For a reason that it lacks, the code does. */
export function isRetried(error: unknown): error is CallError {
  if (!(error instanceof CallError)) return false;
  const known: Partial<Record<string, { retry: boolean }>> = REASONS;
  return known[error.reason]?.retry ?? error.code === CODE.UNAVAILABLE;
}

/** Doubles with each failure in a row, and is partly random, so that pages do not all come back at once. */
export function backoffMs(failures: number): number {
  return Math.min(MIN_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS) * (1 - Math.random() / 2);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, ms));
}

const unanswered = new Map<unknown, CallError>();

/** Why some call is being tried again, if any is. */
export function retriedFailure(): CallError | undefined {
  const [oldest] = unanswered.values();
  return oldest;
}

/** Repeats `attempt`, which is told how often it has failed, until it succeeds or is refused for good. */
export async function retrying<Reply>(attempt: (failures: number) => Promise<Reply>): Promise<Reply> {
  try {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(failures);
      } catch (error) {
        if (!isRetried(error)) throw error;
        unanswered.set(attempt, error);
        await sleep(backoffMs(failures));
      }
    }
  } finally {
    unanswered.delete(attempt);
  }
}
