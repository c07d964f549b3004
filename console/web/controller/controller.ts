import { type Body, Nearby, rounded } from "./collision";
import {
  type Input,
  type Ladder,
  type Point,
  type Rules,
  type State,
  STEPS_PER_SECOND,
  type Surroundings,
} from "./types";

/** A stride tries the place that it aims for, and then each that a wall pushes it to: enough for a corner. */
const MAX_TRIES = 5;
/** In radii. A body that moves less than its radius cannot get through a wall. */
const MAX_STRIDE = 0.5;
const MAX_PUSHED_STRIDE = 0.75;
/** A player takes hold of a ladder by heading for it at half speed or more, or by walking off its top. */
const MIN_PUSH_ON_LADDER = 0.5;

/** What the player wants, no longer than 1. */
interface Move {
  x: number;
  z: number;
  length: number;
}

/** Math.hypot rounds differently. */
function lengthOf(x: number, z: number): number {
  return Math.sqrt(x * x + z * z);
}

/** An input's numbers reach the server as 32-bit floats. */
function moveOf({ moveX, moveZ }: Input): Move {
  const [x, z] = [Math.fround(moveX), Math.fround(moveZ)];
  const length = lengthOf(x, z);
  return length <= 1 ? { x, z, length } : { x: x / length, z: z / length, length: 1 };
}

function perStep(speed: number): number {
  return rounded(speed / STEPS_PER_SECOND);
}

function bodyOf({ radius, height, crouchHeight, stepHeight, maxSlope }: Rules, crouched: boolean): Body {
  return { radius, height: crouched ? crouchHeight : height, stepHeight, maxSlope };
}

/** Asking puts recovery off, whether or not there is enough. */
function pay(rules: Rules, state: State, cost: number): boolean {
  if (cost > 0) state.recoveryWait = rules.recoveryDelay + 1;
  if (state.staminaSpent + cost > rules.stamina) return false;
  state.staminaSpent += cost;
  return true;
}

function recover(rules: Rules, state: State): void {
  if (state.recoveryWait > 0) state.recoveryWait--;
  else state.staminaSpent = Math.max(0, state.staminaSpent - rules.recovery);
}

function updateDash(rules: Rules, state: State, input: Input, move: Move): void {
  if (state.dashLeft > 0 && --state.dashLeft > 0) return;
  state.dashX = state.dashZ = 0;
  if (state.dashWait > 0) {
    state.dashWait--;
  } else if (input.dash && rules.dashSpeed > 0 && move.length > 0 && pay(rules, state, rules.dashCost)) {
    const length = lengthOf(move.x, move.z);
    state.dashLeft = rules.dashSteps;
    state.dashWait = rules.dashCooldown;
    state.dashX = perStep((move.x / length) * rules.dashSpeed);
    state.dashZ = perStep((move.z / length) * rules.dashSpeed);
  }
}

/** The way up or down the first ladder that the player holds, if any. */
function climb(rules: Rules, ladders: readonly Ladder[], state: State, move: Move): Point | undefined {
  for (const { foot, top } of ladders) {
    if (state.y < foot.y - rules.stepHeight || state.y >= top.y) continue;
    const away = lengthOf(foot.x - state.x, foot.z - state.z);
    const depth = lengthOf(top.x - foot.x, top.z - foot.z);
    if (away > 2 * rules.radius || depth === 0) continue;
    const push = (move.x * (top.x - foot.x) + move.z * (top.z - foot.z)) / depth;
    const atTop = state.y >= top.y - rules.stepHeight;
    const holdsOn = state.airborne && (state.climbing || atTop);
    if (push < MIN_PUSH_ON_LADDER && !holdsOn) continue;
    state.riseSpeed = rounded(push * rules.climbSpeed);
    const y = perStep(state.riseSpeed);
    if (push > 0 && atTop)
      return { x: perStep(move.x * rules.climbSpeed), y, z: perStep(move.z * rules.climbSpeed) };
    const share = away === 0 ? 0 : Math.min(1, perStep(rules.climbSpeed) / away);
    return { x: rounded((foot.x - state.x) * share), y, z: rounded((foot.z - state.z) * share) };
  }
  return undefined;
}

/** The way that a step goes if nothing stops it. */
function run(rules: Rules, state: State, input: Input, move: Move): Point {
  if (input.jump && !state.airborne && rules.jumpSpeed > 0 && pay(rules, state, rules.jumpCost))
    state.riseSpeed = rules.jumpSpeed;
  const riseBefore = state.riseSpeed;
  state.riseSpeed = Math.max(riseBefore - rules.gravity, 0 - rules.maxFallSpeed);
  const y = perStep((riseBefore + state.riseSpeed) / 2);
  if (state.dashLeft > 0) return { x: state.dashX, y, z: state.dashZ };

  const wantsSprint = input.sprint && !state.crouched && rules.sprintSpeed > 0 && move.length > 0;
  state.sprinting = wantsSprint && pay(rules, state, rules.sprintCost);
  const speed = state.crouched ? rules.crouchSpeed : state.sprinting ? rules.sprintSpeed : rules.walkSpeed;
  return { x: perStep(move.x * speed), y, z: perStep(move.z * speed) };
}

/** Moves the body by `way`, onto floors and out of walls. If there is no room, it changes nothing. */
function tryMove(body: Body, nearby: Nearby, state: State, way: Point): boolean {
  const to = { x: state.x + way.x, y: 0, z: state.z + way.z };
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const { height, underfoot } = nearby.floorAt({ ...to, y: state.y });
    const followsFloor = !state.airborne && way.y <= 0 && underfoot;
    const rests = height !== undefined && (height >= state.y + way.y || followsFloor);
    to.y = rests ? height : state.y + way.y;
    const wall = nearby.wallAt(to);
    if (!wall) {
      Object.assign(state, to, { airborne: !rests || way.y > 0 });
      return true;
    }
    if (wall.squared === 0) return false;
    const scale = (body.radius + 1) / Math.sqrt(wall.squared);
    to.x = rounded(wall.x + (to.x - wall.x) * scale);
    to.z = rounded(wall.z + (to.z - wall.z) * scale);
    if (lengthOf(to.x - state.x, to.z - state.z) > MAX_PUSHED_STRIDE * body.radius) return false;
  }
  return false;
}

function stride(body: Body, around: Surroundings, state: State, way: Point): void {
  const nearby = new Nearby(body, around, state);
  if (!tryMove(body, nearby, state, way) && !tryMove(body, nearby, state, { x: 0, y: way.y, z: 0 })) {
    // Its head has met a ceiling, or it is wedged, which counts as standing so that it can jump clear.
    tryMove(body, nearby, state, { ...way, y: 0 });
    state.riseSpeed = 0;
    if (way.y < 0) state.airborne = false;
  }
  if (!state.airborne) state.riseSpeed = 0;
}

/** Whether the body touches no wall or ceiling there. */
export function fits(rules: Rules, around: Surroundings, feet: Point, crouched: boolean): boolean {
  return !new Nearby(bodyOf(rules, crouched), around, feet).wallAt(feet);
}

/** One input's movement. */
export function step(rules: Rules, around: Surroundings, before: Readonly<State>, input: Input): State {
  const move = moveOf(input);
  const crouched =
    (input.crouch && rules.crouchHeight > 0) || (before.crouched && !fits(rules, around, before, false));
  const state = { ...before, crouched, sprinting: false };
  updateDash(rules, state, input, move);
  const mayClimb = rules.climbSpeed > 0 && !input.jump && state.dashLeft === 0;
  const onLadder = mayClimb ? climb(rules, around.ladders, state, move) : undefined;
  state.climbing = onLadder !== undefined;
  const way = onLadder ?? run(rules, state, input, move);
  recover(rules, state);

  const body = bodyOf(rules, crouched);
  const longest = Math.max(lengthOf(way.x, way.z), Math.abs(way.y));
  const strides = Math.max(1, Math.ceil(longest / (MAX_STRIDE * body.radius)));
  const part = { x: rounded(way.x / strides), y: rounded(way.y / strides), z: rounded(way.z / strides) };
  for (let i = 0; i < strides; i++) stride(body, around, state, part);
  return state;
}
