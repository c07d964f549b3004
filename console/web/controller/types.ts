// This folder is the controller of docs/controller.md, and imports nothing from outside itself. Lengths are
// whole millimetres, speeds are millimetres a second, and times are steps.

/** Do not predict with rules of another version. */
export const CONTROLLER_VERSION = 1;
export const STEPS_PER_SECOND = 30;

export interface Point {
  x: number;
  y: number;
  z: number;
}

/** Solid from both sides. */
export type Triangle = readonly [Point, Point, Point];

/** A piece of cover or a shut door, in the numbers that frames carry. */
export interface Box {
  /** The middle of its base. */
  baseCm: Point;
  /** Before it is turned. */
  sizeCm: Point;
  /** 1024 to the turn. */
  yaw: number;
}

export interface Ladder {
  /** Where a climber stands at the bottom. It goes straight up from there. */
  foot: Point;
  /** Where it steps off. */
  top: Point;
}

/** As the message MovementRules has them in JSON. */
export interface Rules {
  radius: number;
  height: number;
  crouchHeight: number;
  stepHeight: number;
  maxSlope: number;
  gravity: number;
  maxFallSpeed: number;
  walkSpeed: number;
  sprintSpeed: number;
  crouchSpeed: number;
  climbSpeed: number;
  jumpSpeed: number;
  dashSpeed: number;
  dashSteps: number;
  dashCooldown: number;
  stamina: number;
  sprintCost: number;
  jumpCost: number;
  dashCost: number;
  recovery: number;
  recoveryDelay: number;
}

/** All that one step leaves for the next, as PlayerMotion has it in JSON. The point is the feet. */
export interface State extends Point {
  riseSpeed: number;
  airborne: boolean;
  crouched: boolean;
  sprinting: boolean;
  climbing: boolean;
  staminaSpent: number;
  recoveryWait: number;
  dashLeft: number;
  dashWait: number;
  dashX: number;
  dashZ: number;
}

export interface Input {
  /** Finite. Length 1 is full speed, and more gains nothing. */
  moveX: number;
  moveZ: number;
  jump: boolean;
  sprint: boolean;
  crouch: boolean;
  dash: boolean;
}

export interface Mesh {
  /** Every triangle that reaches into the box between two corners. More of them change no result. */
  trianglesIn(min: Point, max: Point): Triangle[];
}

export interface Surroundings {
  mesh: Mesh;
  boxes: readonly Box[];
  /** In the level's order. */
  ladders: readonly Ladder[];
}
