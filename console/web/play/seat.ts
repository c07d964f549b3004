import type { Join } from "generated/api";
import type { BotOrder } from "../api/console";
import type { Admission } from "../api/session";

export type Player = Pick<Join, "playerId" | "name" | "loadoutId">;

/** All that it takes to sit down again after the page is reloaded. */
export interface Seat {
  admission: Admission;
  playerKey: string;
  /** Without one, nobody is paid. */
  player?: Player;
  /** The mission or the encounter, for people. */
  title?: string;
  /** Empty or absent for an encounter or a setup. */
  missionId?: string;
  laggy: boolean;
  encounter: boolean;
  /** Until the server has taken the order. */
  botsToCome?: BotOrder;
}
