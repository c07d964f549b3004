// The calls of ConsoleService that have one reply.
import type { AddBotsRequest } from "generated/api";
import { unary } from "./call";

export type BotOrder = Pick<AddBotsRequest, "requestId" | "count">;

export const getCity = unary("ConsoleService/GetCity");
export const listSessions = unary("ConsoleService/ListSessions");
export const getStage = unary("ConsoleService/GetStage");
export const addBots = unary("ConsoleService/AddBots");
export const removeBots = unary("ConsoleService/RemoveBots");
export const listRecordings = unary("ConsoleService/ListRecordings");
