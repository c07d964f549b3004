import { type Cue, Cue_Kind, type Frame, type GameDeclarations_Cue } from "generated/api";
import { COLOUR } from "../map/palette";
import type { Surface } from "../map/surface";
import { colourOf, declaredCue, type Game, labelOf } from "./declared";
import type { Snapshot } from "./frames";
import type { Cutaway } from "./heights";

const LIFE_TICKS: Partial<Record<Cue["kind"], number>> = {
  SHOT: 4,
  HIT: 18,
  STUN: 24,
  IMPACT: 8,
  DEATH: 12,
  CANCEL: 24,
  REVIVE: 24,
  LOOT: 24,
  DOOR_OPENED: 18,
  DOOR_SHUT: 18,
  FELL_OUT: 30,
};
const GAME_CUE_LIFE_TICKS = 30;
const MOST_KEPT = 400;
const MAX_LISTED_GAME_CUES = 10;

export interface TimedCue {
  tick: number;
  cue: Cue;
}

/** The height by which a cue is on a storey. Its own may be that of an eye, which can reach into the next. */
function feetOf({ entities }: Snapshot, { kind, source, target, yCm }: Cue): number {
  const about = kind === "SHOT" ? source : target;
  const entity = about ? entities.get(about) : undefined;
  return entity && entity.kind !== "session" ? entity.y : yCm / 100;
}

/** `age` runs from 0 to 1. */
function drawCue(surface: Surface, snapshot: Snapshot, cue: Cue, age: number): void {
  const at = { x: cue.xCm / 100, z: cue.zCm / 100 };
  const source = snapshot.entities.get(cue.source);
  const float = (text: string, colour: string): void => surface.label(at, -18 - 20 * age, text, colour);
  switch (cue.kind) {
    case "SHOT":
      return source && surface.line([source, at], { colour: cue.target ? "#fff3c4" : COLOUR.faint });
    case "HIT":
      return float(
        `−${cue.amount}`,
        snapshot.entities.get(cue.target)?.kind === "player" ? COLOUR.engage : COLOUR.text,
      );
    case "IMPACT":
      return surface.ring(at, age * (cue.attack === "ATTACK_SHELL" ? 2.5 : 0.5), {
        colour: COLOUR.engage,
        px: 2,
      });
    case "DEATH":
      return surface.ring(at, 0.4 + age, { colour: COLOUR.text, px: 2 });
    case "STUN":
      // An enemy shows it by its colour.
      if (snapshot.entities.get(cue.target)?.kind === "player") float("stunned", COLOUR.amber);
      return;
    case "CANCEL":
      return float("cancelled", COLOUR.amber);
    case "REVIVE":
      return float("revived", COLOUR.objective);
    case "LOOT":
      return float(`+${cue.amount} looted`, COLOUR.loot);
    case "DOOR_OPENED":
      return float("opened", COLOUR.door);
    case "DOOR_SHUT":
      return float("shut", COLOUR.door);
    case "FELL_OUT":
      // Beside the player, who is back at its spawn.
      return surface.label(
        snapshot.entities.get(cue.target) ?? at,
        -32,
        "fell out of the level",
        COLOUR.amber,
      );
  }
}

/** It reaches its radius quickly, so that the player sees how far it went. */
function drawGameCue(surface: Surface, declared: GameDeclarations_Cue, cue: Cue, age: number): void {
  const [at, colour] = [{ x: cue.xCm / 100, z: cue.zCm / 100 }, colourOf(declared)];
  const radius = declared.radius * Math.min(1, 0.4 + 4 * age);
  if (radius > 0) {
    surface.faded(0.2 * (1 - age), () => surface.disc(at, radius, colour));
    surface.ring(at, radius, { colour, px: 2 });
  }
  surface.label(at, -32 - 20 * age, labelOf(declared), colour);
}

/** Draws each cue for a moment, once the picture has reached its tick. */
export class Effects {
  /** The latest of the game's own, oldest first. */
  gameCues: TimedCue[] = [];
  private cues: TimedCue[] = [];
  private lastTick = 0;

  add({ tick, cues }: Frame): void {
    if (tick < this.lastTick) this.cues = this.gameCues = []; // A replay went back, and tells them again.
    this.lastTick = tick;
    const timed = cues.map((cue) => ({ tick: tick - cue.ticksAgo, cue }));
    this.cues = [...this.cues, ...timed].slice(-MOST_KEPT);
    const own = timed.filter(({ cue }) => !(cue.kind in Cue_Kind));
    this.gameCues = [...this.gameCues, ...own].slice(-MAX_LISTED_GAME_CUES);
  }

  draw(surface: Surface, game: Game, snapshot: Snapshot, cutaway: Cutaway): void {
    for (const { tick, cue } of this.cues) {
      const declared = declaredCue(game, cue);
      const age = (snapshot.tick - tick) / (declared ? GAME_CUE_LIFE_TICKS : (LIFE_TICKS[cue.kind] ?? 0));
      if (!(age >= 0 && age < 1)) continue;
      const opacity = cue.kind === "FELL_OUT" ? 1 : cutaway.opacity({ y: feetOf(snapshot, cue) });
      surface.faded(opacity * (1 - age * age), () =>
        declared ? drawGameCue(surface, declared, cue, age) : drawCue(surface, snapshot, cue, age),
      );
    }
  }
}
