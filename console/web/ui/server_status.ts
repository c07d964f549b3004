import { isServerLost } from "../api/heartbeat";
import { retriedFailure, unreachable } from "../api/retry";
import { describeError } from "./alerts";

/** What is wrong between the page and its server, or nothing. */
export function serverStatus(): string {
  const failure = isServerLost() ? unreachable() : retriedFailure();
  return failure ? `${describeError(failure)} Trying again.` : "";
}
