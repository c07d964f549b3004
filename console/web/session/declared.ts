// A game's own kinds, fields and cues, looked up and put into words. All that a game declares is only text.
import type {
  Cue,
  GameDeclarations,
  GameDeclarations_Cue,
  GameDeclarations_Field,
  GameDeclarations_Kind,
  Welcome,
} from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { COLOUR } from "../map/palette";
import { minutes, spaced } from "../ui/words";
import type { Entity } from "./frames";

/** Absent if the mission declares nothing. */
export type Game = GameDeclarations | undefined;

const SHOWS_TENTHS_BELOW_S = 10;

export function labelOf({ label, name }: { label: string; name: string }): string {
  return label || spaced(name);
}

/** A recording may hold anything in place of a colour. */
export function colourOf(declared: { colour: string } | undefined): string {
  return declared && /^#[0-9a-f]{6}$/i.test(declared.colour) ? declared.colour : COLOUR.text;
}

export function declaredKind(game: Game, { kindNumber }: Entity): GameDeclarations_Kind | undefined {
  return game?.kinds.find(({ number }) => number === kindNumber);
}

/** JSON gives the number of a kind that the proto has no name for. */
export function declaredCue(game: Game, { kind }: Cue): GameDeclarations_Cue | undefined {
  return game?.cues.find(({ number }) => number === Number(kind));
}

/** "2:05", or "3.2 s" near the end. Empty once it has run out. */
export function timeLeft(endsAtTick: number, tick: number): string {
  const seconds = (endsAtTick - tick) / TICKS_PER_SECOND;
  if (seconds <= 0) return "";
  return seconds < SHOWS_TENTHS_BELOW_S ? `${seconds.toFixed(1)} s` : minutes(seconds);
}

/** One field of one entity, as it is shown. */
export interface Reading {
  name: string;
  label: string;
  type: GameDeclarations_Field["type"];
  text: string;
  /** How full its bar is, if it has one. */
  share?: number;
  /** A number that is 0, a flag that is off, or a countdown that has run out. */
  blank: boolean;
}

function read(field: GameDeclarations_Field, value: number, tick: number): Reading {
  const { name, type, max, values } = field;
  const reading = { name, type, label: labelOf(field), blank: value === 0 };
  switch (type) {
    case "FLAG":
      return { ...reading, text: value ? "yes" : "no" };
    case "CHOICE":
      return { ...reading, text: spaced(values[value] ?? String(value)), blank: false };
    case "COUNTDOWN":
      return { ...reading, text: timeLeft(value, tick) || "–", blank: value <= tick };
    default:
      if (max <= 0) return { ...reading, text: String(value) };
      return { ...reading, text: `${value} / ${max}`, share: value / max };
  }
}

/** The fields that an entity has. The player `ownId` is not shown those that are for other owners. */
export function readingsOf(game: Game, entity: Entity | undefined, tick: number, ownId?: number): Reading[] {
  if (!game || !entity) return [];
  const kind = declaredKind(game, entity)?.name ?? entity.kind;
  const isTold = ownId === undefined || ownId === entity.id || ownId === entity.source;
  return game.fields
    .filter(({ of, ownerOnly }) => of.includes(kind) && (isTold || !ownerOnly))
    .map((field) => read(field, entity.fields[field.index] ?? 0, tick));
}

/** For where there is little room: those that are not blank, each in a word or two. */
export function inBrief(readings: Reading[]): string[] {
  return readings
    .filter(({ blank }) => !blank)
    .map(({ type, label, text }) => (type === "FLAG" ? label : `${label} ${text}`));
}

/** What an entity is called, but for a player. */
export function titleOf({ game, enemyTypes }: Welcome, entity: Entity): string {
  if (entity.kind === "enemy") return enemyTypes[entity.type]?.name ?? entity.kind;
  const kind = declaredKind(game, entity);
  return kind ? labelOf(kind) : entity.kind;
}
