// The calls of SessionService that the console makes.
import type { CreateSessionReply } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { unary } from "./call";

/** The one that this page was written for. */
export const PROTOCOL_VERSION = 1;
export const MS_PER_TICK = 1000 / TICKS_PER_SECOND;

/** What it takes to join a session. */
export type Admission = Pick<CreateSessionReply, "ticket" | "contentHash">;

export const createSession = unary("SessionService/CreateSession");
export const playEncounter = unary("SessionService/PlayEncounter");
export const getStageInfo = unary("SessionService/GetStageInfo");
export const getCollisionMesh = unary("SessionService/GetCollisionMesh");
export const listMissions = unary("SessionService/ListMissions");
export const findSessionByCode = unary("SessionService/FindSessionByCode");
export const inspectSession = unary("SessionService/InspectSession");
export const listPlayerSessions = unary("SessionService/ListPlayerSessions");
export const listLiveSessions = unary("SessionService/ListLiveSessions");
