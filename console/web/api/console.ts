// proto/packraid/v1/console.proto.
import { unary } from "./call";
import type { Int64 } from "./raid";
import type { Admission, Frame, RunState, SessionStatus, Welcome } from "./session";

export interface Polygon {
  corners: number[];
}

export interface Scenery {
  extent: Polygon;
  tops: Polygon[];
  floor: Polygon[];
}

export interface StageLayout {
  index: number;
  goal: "core" | "cleared" | "none";
  scenery: Scenery;
  cast: Welcome;
  playerRadius: number;
  playerShield: number;
  playerHealth: number;
  reviveTicks: number;
  interactReach: number;
}

export interface ReplayMark {
  tick: number;
  kind: "failed_check" | "fault" | "diverged";
  text: string;
}

export interface Observation {
  frame: Frame;
  status: SessionStatus;
  stage?: StageLayout;
  lastTick: number;
  damage: string;
  marks: ReplayMark[];
  checkedTick: number;
  checking: boolean;
  unchecked: string;
}

export interface BotOrder {
  requestId: string;
  count: number;
}

export interface SessionEntry {
  sessionId: string;
  ticket: string;
  phase: RunState["phase"];
  level: string;
  players: number;
  enemies: number;
  bots: number;
}

export interface Recordings {
  recording: boolean;
  recordings: { name: string; bytes: Int64; changedAtS: Int64 }[];
}

export type ReplayRequest = { name: string } | { part: string } | { tick: number };

export const getCity = unary<object, Scenery>("ConsoleService/GetCity");
export const listSessions = unary<object, { sessions: SessionEntry[] }>("ConsoleService/ListSessions");
export const getStage = unary<{ ticket: string; index: number }, StageLayout>("ConsoleService/GetStage");
export const addBots = unary<Admission & BotOrder, object>("ConsoleService/AddBots");
export const removeBots = unary<{ ticket: string }, object>("ConsoleService/RemoveBots");
export const listRecordings = unary<object, Recordings>("ConsoleService/ListRecordings");
