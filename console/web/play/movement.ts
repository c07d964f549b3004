// The two ways in which a game moves its players, as prediction needs them.
import {
  type MovementRules,
  type OwnMovement,
  type PlayerInput,
  PlayerInput_Button,
  type StageInfo,
  type Vector3,
} from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { type Box, type Ladder, type Mesh, type State, step } from "../controller";
import { moved } from "../map/geometry";
import { type Entity, obstaclesIn, type Snapshot, STEPS_PER_TURN } from "../session/frames";
import type { Stage } from "../session/stages";
import { Ground } from "./ground";

/** The feet in metres, and the controller's state if the game has one. */
export interface Pose extends Vector3 {
  motion?: State;
}

export type Steering = Pick<PlayerInput, "moveX" | "moveZ" | "buttons">;

export interface Movement {
  /** Takes the cover, the doors and the player's own numbers as a frame has them. */
  see(snapshot: Snapshot): void;
  /** `sequence` is that of the input. */
  step(from: Pose, steering: Steering, sequence: number): Pose;
}

export function poseOf(motion: State): Pose {
  return { x: motion.x / 1000, y: motion.y / 1000, z: motion.z / 1000, motion };
}

/** In a game whose players keep to the navmesh. */
export class NavmeshMovement implements Movement {
  private readonly ground: Ground;
  private obstacles: Entity[] = [];

  constructor(private readonly stage: Stage) {
    this.ground = new Ground(stage);
  }

  see(snapshot: Snapshot): void {
    this.obstacles = obstaclesIn(snapshot);
  }

  step(from: Pose, { moveX: x, moveZ: z }: Steering): Pose {
    const stride = moved({ x: 0, z: 0 }, { x, z }, this.stage.cast.playerSpeed / TICKS_PER_SECOND);
    return x === 0 && z === 0 ? from : this.ground.step(from, stride, this.obstacles);
  }
}

function boxOf(entity: Entity): Box {
  const centimetres = ({ x, y, z }: Vector3): Vector3 => ({
    x: Math.round(100 * x),
    y: Math.round(100 * y),
    z: Math.round(100 * z),
  });
  const yaw = Math.round((entity.yaw / (2 * Math.PI)) * STEPS_PER_TURN);
  return { baseCm: centimetres(entity), sizeCm: centimetres(entity.size), yaw };
}

/** In a game with [movement]: exactly as the server does it. */
export class ControllerMovement implements Movement {
  private readonly ladders: Ladder[];
  private boxes: Box[] = [];
  private own: OwnMovement | undefined;

  constructor(
    private readonly rules: MovementRules,
    private readonly mesh: Mesh,
    ladders: StageInfo["ladders"],
  ) {
    const point = ([x = 0, y = 0, z = 0]: number[]): Vector3 => ({ x, y, z });
    this.ladders = ladders.map(({ footMm, topMm }) => ({ foot: point(footMm), top: point(topMm) }));
  }

  see(snapshot: Snapshot): void {
    this.boxes = obstaclesIn(snapshot).map(boxOf);
    this.own = snapshot.ownMovement;
  }

  step(from: Pose, { moveX, moveZ, buttons }: Steering, sequence: number): Pose {
    if (!from.motion) return from;
    const { own, mesh, boxes, ladders } = this;
    const rules = (own?.next && sequence >= own.nextFrom ? own.next : own?.rules) ?? this.rules;
    const holds = (button: keyof typeof PlayerInput_Button): boolean =>
      (buttons & PlayerInput_Button[button]) !== 0;
    const held = {
      jump: holds("JUMP"),
      sprint: holds("SPRINT"),
      crouch: holds("CROUCH"),
      dash: holds("DASH"),
    };
    return poseOf(step(rules, { mesh, boxes, ladders }, from.motion, { moveX, moveZ, ...held }));
  }
}
