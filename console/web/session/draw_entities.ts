import type { Party_Member } from "generated/api";
import { linkLabels } from "../map/draw_links";
import { heading, moved, type Point } from "../map/geometry";
import { COLOUR } from "../map/palette";
import type { Named, Surface } from "../map/surface";
import { shortened } from "../ui/words";
import { colourOf, declaredKind, inBrief, readingsOf, titleOf } from "./declared";
import { drawGoals, goalLabels } from "./draw_goals";
import { type Entity, memberOf, ofKind, type Snapshot } from "./frames";
import { type Cutaway, describeMove, isInTheAir } from "./heights";
import type { Stage } from "./stages";

const LEAST_BODY_PX = 7;
const LEAST_GAME_ENTITY_PX = 4;
const MAX_NAME_LETTERS = 20;
const MAX_LABEL_LETTERS = 60;

/** In metres: true to scale, unless that would be too small to see. */
export function bodyRadius(surface: Surface, stage: Stage, entity: Entity): number {
  if (entity.kind === "game")
    return Math.max(declaredKind(stage.cast.game, entity)?.radius ?? 0, surface.metres(LEAST_GAME_ENTITY_PX));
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

/** What is in the air casts a shadow, and what climbs has a dotted ring. */
function drawLift(surface: Surface, entity: Entity, radius: number): void {
  if (isInTheAir(entity)) {
    surface.disc(moved(entity, { x: 0.7, z: 0.9 }, radius), 1.1 * radius, "#000000a0");
    surface.ring(entity, 1.7 * radius, { colour: COLOUR.link, px: 1 });
  } else if (entity.action === "climbing" || entity.stance.onLadder) {
    surface.ring(entity, 1.7 * radius, { colour: COLOUR.link, px: 2, dash: [1, 4] });
  }
}

function drawEnemy(surface: Surface, stage: Stage, enemy: Entity): void {
  const radius = bodyRadius(surface, stage, enemy);
  const colour = enemy.action === "stunned" ? COLOUR.faint : COLOUR[enemy.intent];
  const tip = (turn: number, length: number): Point =>
    moved(enemy, heading(enemy.yaw + turn), length * radius);
  drawLift(surface, enemy, radius);
  surface.shape([tip(0, 1.6), tip(2.3, 1.35), tip(Math.PI, 0.45), tip(-2.3, 1.35)], colour);
  if (enemy.action === "windup" || enemy.action === "lunge")
    surface.ring(enemy, 1.9 * radius, { colour: COLOUR.text, px: 2 });
  const full = stage.cast.enemyTypes[enemy.type]?.health ?? enemy.health;
  if (enemy.health < full) drawGauge(surface, enemy, 2 * radius, enemy.health / full, colour);
}

function playerColour({ down, connected }: Entity, own: boolean): string {
  return down || !connected ? COLOUR.faint : own ? COLOUR.crew : COLOUR.player;
}

/** An onlooker is also told the seat, by which enemies explain themselves. */
function playerName(snapshot: Snapshot, player: Entity, ownId?: number): string {
  const [member, seat] = [memberOf(snapshot, player), `seat ${player.id - 1}`];
  const suffix = ownId === undefined ? `, ${seat}` : "";
  const name = member ? shortened(member.name, MAX_NAME_LETTERS) + suffix : seat;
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
  drawLift(surface, player, radius);
  if (!player.down)
    surface.line([player, moved(player, heading(player.yaw), 2.3 * radius)], { colour: COLOUR.text, px: 3 });
  surface.disc(player, radius + surface.metres(1.5), COLOUR.ink);
  surface.disc(player, player.stance.crouched ? 0.55 * radius : radius, colour);
  if (player.stance.crouched) surface.ring(player, radius, { colour, px: 1 });
  if (player.stance.dashing) surface.faded(0.3, () => surface.disc(player, 2 * radius, colour));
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

/** A lock on an open door is in nobody's way, and is not shown. */
function isBarred({ locked, open }: Entity): boolean {
  return locked && !open;
}

function doorColour(door: Entity): string {
  return isBarred(door) ? COLOUR.locked : COLOUR.door;
}

/** An open one leaves its outline, and a post at each end. */
function drawDoor(surface: Surface, door: Entity): void {
  const colour = doorColour(door);
  const alongX = door.size.x >= door.size.z;
  const thickness = Math.max(Math.min(door.size.x, door.size.z), surface.metres(5));
  const [yaw, width] = alongX ? [door.yaw, door.size.x] : [door.yaw + Math.PI / 2, door.size.z];
  if (!door.open) return surface.shape(box(door, yaw, width, thickness), colour);
  const ends = [-0.5, 0.5].map((side) => moved(door, heading(yaw + Math.PI / 2), side * width));
  surface.line(ends, { colour, px: 1, dash: [2, 4] });
  for (const end of ends) surface.shape(box(end, yaw, thickness, thickness), colour);
}

/** It blocks nothing, so what is under it shows through. One that can be used has a second ring. */
function drawGameEntity(surface: Surface, stage: Stage, entity: Entity): void {
  const kind = declaredKind(stage.cast.game, entity);
  const [radius, colour] = [bodyRadius(surface, stage, entity), colourOf(kind)];
  surface.faded(radius > 1 ? 0.25 : 0.7, () => surface.disc(entity, radius, colour));
  surface.ring(entity, radius, { colour });
  if (kind?.interactive) surface.ring(entity, radius + surface.metres(4), { colour, px: 1, dash: [2, 3] });
}

function drawThing(surface: Surface, thing: Entity): void {
  switch (thing.kind) {
    case "cover":
      return surface.shape(box(thing, thing.yaw, thing.size.x, thing.size.z), "#9fb0cc");
    case "door":
      return drawDoor(surface, thing);
    case "container":
      return surface.faded(thing.items ? 1 : 0.3, () => surface.shape(box(thing, 0, 0.8, 0.6), COLOUR.loot));
    case "corpse":
      return surface.disc(thing, 0.22, thing.items ? COLOUR.loot : "#3a4354");
    case "core":
      surface.faded(0.18, () => surface.disc(thing, 1.4, COLOUR.amber));
      return surface.shape(box(thing, Math.PI / 4, 0.8, 0.8), COLOUR.amber);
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

/**
 * Players, the core and a game's own entities are named. Whatever can be fought or looted tells its height,
 * and all but players tell the game's fields that they have set.
 */
function drawLabels(
  surface: Surface,
  stage: Stage,
  snapshot: Snapshot,
  cutaway: Cutaway,
  ownId?: number,
): void {
  const { game } = stage.cast;
  const named = (entity: Entity, name: string, colour: string, radius: number): Named => {
    const fields = entity.kind === "player" ? [] : inBrief(readingsOf(game, entity, snapshot.tick, ownId));
    const height = entity.kind === "door" ? "" : cutaway.height(entity);
    const text = [name, ...fields, describeMove(entity), height].filter(Boolean).join(" · ");
    return { at: entity, radius, colour, text: shortened(text, MAX_LABEL_LETTERS) };
  };
  const players = ofKind(snapshot, "player")
    .sort((a, b) => Number(b.id === ownId) - Number(a.id === ownId))
    .map((player) => {
      const colour = playerColour(player, player.id === ownId);
      return named(player, playerName(snapshot, player, ownId), colour, bodyRadius(surface, stage, player));
    });
  const cores = ofKind(snapshot, "core").map((core) => named(core, "core", COLOUR.amber, 1.4));
  const lesser = [...ofKind(snapshot, "enemy"), ...ofKind(snapshot, "container")].map((entity) => {
    const colour = cutaway.opacity(entity) < 1 || entity.kind !== "enemy" ? COLOUR.faint : COLOUR.text;
    // A game's own rules may treat each type of enemy differently, and all are drawn alike.
    const name = game && entity.kind === "enemy" ? titleOf(stage.cast, entity) : "";
    return named(entity, name, colour, 1.4 * bodyRadius(surface, stage, entity));
  });
  const things = ofKind(snapshot, "game").map((thing) => {
    const colour = colourOf(declaredKind(game, thing));
    return named(thing, titleOf(stage.cast, thing), colour, bodyRadius(surface, stage, thing));
  });
  const doors = ofKind(snapshot, "door")
    .filter((door) => cutaway.opacity(door) === 1)
    .map((door) => named(door, isBarred(door) ? "locked" : "", doorColour(door), 0.3));
  const others = [...things, ...goalLabels(snapshot, cutaway), ...doors, ...lesser];
  surface.nameAll(
    [...players, ...cores],
    [...others.filter(({ text }) => text), ...linkLabels(cutaway.map, cutaway.storey)],
  );
}

/** Those on other storeys are faint, and lie under the rest. */
export function drawEntities(
  surface: Surface,
  stage: Stage,
  snapshot: Snapshot,
  cutaway: Cutaway,
  ownId?: number,
): void {
  const layer = ({ id, kind }: Entity): number =>
    kind === "player" ? 2 + Number(id === ownId) : Number(kind === "enemy");
  const opacity = (entity: Entity): number =>
    entity.id === ownId && isInTheAir(entity) ? 1 : cutaway.opacity(entity);
  const entities = [...snapshot.entities.values()];
  drawGoals(surface, snapshot, cutaway);
  for (const entity of entities.sort((a, b) => opacity(a) - opacity(b) || layer(a) - layer(b))) {
    surface.faded(opacity(entity), () => {
      if (entity.kind === "player") drawPlayer(surface, stage, snapshot, entity, entity.id === ownId);
      else if (entity.kind === "enemy") drawEnemy(surface, stage, entity);
      else if (entity.kind === "game") drawGameEntity(surface, stage, entity);
      else drawThing(surface, entity);
    });
  }
  drawLabels(surface, stage, snapshot, cutaway, ownId);
}
