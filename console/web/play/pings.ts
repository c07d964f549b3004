import type { PartyMessage, Vector3 } from "generated/api";
import { distance, minus, moved, type Point } from "../map/geometry";
import { COLOUR } from "../map/palette";
import type { Surface } from "../map/surface";
import type { Cutaway } from "../session/heights";

const LIFE_MS = 5000;
const PULSE_MS = 1000;
const FAR_M = 6;

/** A short line beside the player, toward something that may be off the screen. */
export function drawPointer(surface: Surface, self: Point, to: Point, colour: string): void {
  const toward = (metres: number): Point => moved(self, minus(to, self), metres / distance(to, self));
  if (distance(to, self) > FAR_M) surface.line([toward(2.4), toward(3.2)], { colour, px: 3 });
}

/** Each player's latest ping, for a few seconds. */
export class Pings {
  private readonly bySeat = new Map<number, { at: Vector3; label: string; sinceMs: number }>();

  add({ seat, name, text, position }: PartyMessage, nowMs: number): void {
    if (position)
      this.bySeat.set(seat, { at: position, label: text ? `${name}: ${text}` : name, sinceMs: nowMs });
  }

  draw(surface: Surface, self: Point, cutaway: Cutaway, nowMs: number): void {
    for (const { at, label, sinceMs } of this.bySeat.values()) {
      const ageMs = Math.max(0, nowMs - sinceMs);
      if (ageMs > LIFE_MS) continue;
      const pulse = (ageMs % PULSE_MS) / PULSE_MS;
      surface.faded(1 - pulse, () => surface.ring(at, 0.5 + 1.3 * pulse, { colour: COLOUR.ping, px: 2 }));
      surface.disc(at, 0.3, COLOUR.ping);
      const text = cutaway.opacity(at) < 1 ? `${label} ${cutaway.height(at)}` : label;
      surface.label(at, -surface.pxPerM - 8, text, COLOUR.ping);
      drawPointer(surface, self, at, COLOUR.ping);
    }
  }
}
