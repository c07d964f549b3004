import type { Party_Member } from "generated/api";
import { heading, moved, type Point } from "../map/geometry";
import { COLOUR } from "../map/palette";
import type { Surface } from "../map/surface";
import { type Entity, memberOf, ofKind, type Snapshot } from "./frames";
import type { Stage } from "./stages";

const LEAST_BODY_PX = 7;
const MAX_NAME_LETTERS = 20;

/** In metres: true to scale, unless that would be too small to see. */
export function bodyRadius(surface: Surface, stage: Stage, entity: Entity): number {
  const radius = entity.kind === "enemy" ? stage.cast.enemyTypes[entity.type]?.radius : undefined;
  return (radius ?? stage.playerRadius) * Math.max(1, surface.metres(LEAST_BODY_PX) / stage.playerRadius);
}

function box(centre: Point, yaw: number, width: number, depth: number): Point[] {
  const [front, side] = [heading(yaw), heading(yaw + Math.PI / 2)];
  const corner = (across: number, ahead: number): Point =>
    moved(moved(centre, side, across * width), front, ahead * depth);
  return [corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)];
}

function drawGauge(surface: Surface, at: Point, upM: number, share: number, colour: string): void {
  const left = { x: at.x - surface.metres(10), z: at.z - upM };
  const right = (filled: number): Point => ({
    x: left.x + surface.metres(20 * Math.min(filled, 1)),
    z: left.z,
  });
  surface.line([left, right(1)], { colour: COLOUR.ink, px: 4 });
  if (share > 0) surface.line([left, right(share)], { colour, px: 2 });
}

function drawEnemy(surface: Surface, stage: Stage, enemy: Entity): void {
  const radius = bodyRadius(surface, stage, enemy);
  const colour = enemy.action === "stunned" ? COLOUR.faint : COLOUR[enemy.intent];
  const tip = (turn: number, length: number): Point =>
    moved(enemy, heading(enemy.yaw + turn), length * radius);
  surface.shape([tip(0, 1.6), tip(2.3, 1.35), tip(Math.PI, 0.45), tip(-2.3, 1.35)], colour);
  if (enemy.action === "windup" || enemy.action === "lunge")
    surface.ring(enemy, 1.9 * radius, { colour: COLOUR.text, px: 2 });
  const full = stage.cast.enemyTypes[enemy.type]?.health ?? enemy.health;
  if (enemy.health < full) drawGauge(surface, enemy, 2 * radius, enemy.health / full, colour);
}

function playerColour({ down, connected }: Entity, own: boolean): string {
  return down || !connected ? COLOUR.faint : own ? COLOUR.crew : COLOUR.player;
}

function shortened(name: string): string {
  const letters = [...name];
  return letters.length > MAX_NAME_LETTERS ? `${letters.slice(0, MAX_NAME_LETTERS - 1).join("")}…` : name;
}

/** An onlooker is also told the seat, by which enemies explain themselves. */
function playerName(snapshot: Snapshot, player: Entity, ownId?: number): string {
  const [member, seat] = [memberOf(snapshot, player), `seat ${player.id - 1}`];
  const name = member ? shortened(member.name) + (ownId === undefined ? `, ${seat}` : "") : seat;
  return name + (player.down ? " (down)" : player.connected ? "" : " (away)");
}

/** How full a player's health and shield are, each from 0 to 1. */
export function vitalShares(stage: Stage, player: Entity, member?: Party_Member): [number, number] {
  return [
    player.health / (member?.maxHealth ?? stage.playerHealth),
    player.shield / ((member?.maxShield ?? stage.playerShield) || 1),
  ];
}

function drawPlayer(surface: Surface, stage: Stage, snapshot: Snapshot, player: Entity, own: boolean): void {
  const radius = bodyRadius(surface, stage, player);
  const colour = playerColour(player, own);
  if (!player.down)
    surface.line([player, moved(player, heading(player.yaw), 2.3 * radius)], { colour: COLOUR.text, px: 3 });
  surface.disc(player, radius + surface.metres(1.5), COLOUR.ink);
  surface.disc(player, radius, colour);
  if (player.down) {
    surface.ring(player, stage.interactReach, { colour: COLOUR.faint, dash: [3, 5] });
    surface.ring(
      player,
      stage.interactReach,
      { colour: COLOUR.objective, px: 3 },
      player.reviveTicks / stage.reviveTicks,
    );
  } else {
    const [health, shield] = vitalShares(stage, player, memberOf(snapshot, player));
    drawGauge(surface, player, radius + surface.metres(7), health, COLOUR.objective);
    drawGauge(surface, player, radius + surface.metres(11), shield, COLOUR.player);
  }
}

function drawThing(surface: Surface, thing: Entity): void {
  switch (thing.kind) {
    case "cover":
      return surface.shape(box(thing, thing.yaw, thing.size.x, thing.size.z), "#9fb0cc");
    case "container":
      return surface.faded(thing.items ? 1 : 0.3, () => surface.shape(box(thing, 0, 0.8, 0.6), COLOUR.loot));
    case "corpse":
      return surface.disc(thing, 0.22, thing.items ? COLOUR.loot : "#3a4354");
    case "core":
      surface.faded(0.18, () => surface.disc(thing, 1.4, COLOUR.amber));
      surface.shape(box(thing, Math.PI / 4, 0.8, 0.8), COLOUR.amber);
      return surface.label(thing, 1.4 * surface.pxPerM + 8, "core", COLOUR.amber);
    case "projectile":
      surface.faded(0.3, () => surface.disc(thing, 0.36, COLOUR.engage));
      return surface.disc(thing, 0.16, "#ffe1d6");
  }
}

/** A line from each enemy to each player that it sees itself. */
export function drawSightLines(surface: Surface, snapshot: Snapshot): void {
  for (const enemy of ofKind(snapshot, "enemy")) {
    for (const player of ofKind(snapshot, "player")) {
      if (enemy.contacts & (1 << (player.id - 1)))
        surface.line([enemy, player], { colour: `${COLOUR.engage}66`, px: 1 });
    }
  }
}

export function drawEntities(surface: Surface, stage: Stage, snapshot: Snapshot, ownId?: number): void {
  for (const entity of snapshot.entities.values()) drawThing(surface, entity);
  for (const enemy of ofKind(snapshot, "enemy")) drawEnemy(surface, stage, enemy);
  const ownLast = ofKind(snapshot, "player").sort((a, b) => Number(a.id === ownId) - Number(b.id === ownId));
  for (const player of ownLast) drawPlayer(surface, stage, snapshot, player, player.id === ownId);
  surface.nameAll(
    ownLast.reverse().map((player) => ({
      at: player,
      radius: bodyRadius(surface, stage, player),
      text: playerName(snapshot, player, ownId),
      colour: playerColour(player, player.id === ownId),
    })),
  );
}
