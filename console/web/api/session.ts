// The part of proto/packraid/v1/session.proto that the console uses.
import { unary } from "./call";
import type { Change } from "./raid";

export const PROTOCOL_VERSION = 1;
export const TICKS_PER_SECOND = 30;
export const MS_PER_TICK = 1000 / TICKS_PER_SECOND;

export interface Vector3 {
  x: number;
  y: number;
  z: number;
}

export interface Admission {
  ticket: string;
  contentHash: string;
}

export const BUTTON = { fire: 1, interact: 2, placeCover: 4, removeCover: 8 } as const;

export interface PlayerInput {
  sequence: number;
  moveX: number;
  moveZ: number;
  aim: Vector3;
  buttons: number;
  weapon: number;
  viewedTick: number;
  viewedFraction: number;
}

export type Command = "LEAVE" | "RESET";

export interface ClientMessage {
  join?: Admission & { protocolVersion: number; playerKey: string };
  ackTick?: number;
  epoch?: number;
  inputs?: PlayerInput[];
  command?: { number: number; kind: Command };
}

export interface EnemyType {
  name: string;
  radius: number;
  height: number;
  health: number;
}

export interface Welcome {
  seat: number;
  participant: number;
  levels: string[];
  enemyTypes: EnemyType[];
  weapons: string[];
  playerSpeed: number;
  playerEyeHeight: number;
}

export interface PlayerResults {
  seat: number;
  /** Tells apart those who have had one seat in turn. */
  participant: number;
  left: boolean;
  kills: number;
  damageDealt: number;
  damageTaken: number;
  revives: number;
}

export interface RunResults {
  durationTicks: number;
  players: PlayerResults[];
}

export interface RunState {
  epoch: number;
  phase: "WAITING" | "PLAYING" | "VICTORY" | "DEFEAT" | "ENDED";
  stage: number;
  results?: RunResults;
  /** Why an encounter stands still. */
  notice?: { reason: string; message: string };
}

export interface Cue {
  ticksAgo: number;
  kind: string;
  source: number;
  target: number;
  amount: number;
  xCm: number;
  zCm: number;
  attack: string;
}

export interface Frame {
  tick: number;
  lastInput: number;
  run?: RunState;
  removed: number[];
  changes: number[];
  cues: Cue[];
  answers: { command: number; reason: string; message: string }[];
}

export interface ServerMessage {
  frame?: Frame;
  welcome?: Welcome;
  farewell?: { reason: string; message: string };
}

export interface EnemyStatus {
  id: number;
  type: string;
  pack: number;
  looks: { seat: number; outcome: string; distance: number }[];
  intent: string;
  why: string;
  targetSeat?: number;
  knowledge: string;
  graceLeftTicks: number;
  action: string;
  role: number;
  destination?: Vector3;
  layer: string;
  halt: string;
  path: Vector3[];
}

export interface Objective {
  kind: string;
  position: Vector3;
}

export interface SessionStatus {
  enemies: EnemyStatus[];
  catalog: Objective[];
  squads: { pack: number; leader: number; objective?: Objective }[];
}

export const createSession = unary<{ requestId: string; startPlayers: number }, Admission>(
  "SessionService/CreateSession",
);
export const playEncounter = unary<Change & { raidId: string; startPlayers: number }, Admission>(
  "SessionService/PlayEncounter",
);
