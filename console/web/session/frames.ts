import {
  Entity_Action,
  Entity_Field,
  Entity_Flag,
  Entity_Intent,
  Entity_Kind,
  type Frame,
  type Party,
  type Party_Member,
  type PlayerMotion,
  type RunState,
  type Vector3,
} from "generated/api";

export const STEPS_PER_TURN = 1024;

/** The names of an enum's values, in lower case, each at the index of its number. */
function namesOf<Name extends string>(values: Record<Name, number>): Lowercase<Name>[] {
  const names: Lowercase<Name>[] = [];
  for (const name in values) names[values[name]] = name.toLowerCase() as Lowercase<Name>;
  return names;
}

const FIELDS = namesOf(Entity_Field);
const KINDS = namesOf(Entity_Kind);
const INTENTS = namesOf(Entity_Intent);
const ACTIONS = namesOf(Entity_Action);

type Row = Record<(typeof FIELDS)[number], number>;
const BLANK = Object.fromEntries(FIELDS.map((field) => [field, 0])) as Row;

export type Stance = Record<"crouched" | "airborne" | "sprinting" | "dashing" | "onLadder", boolean>;

export interface Entity extends Vector3 {
  id: number;
  kind: (typeof KINDS)[number];
  /** In radians. */
  yaw: number;
  action: (typeof ACTIONS)[number];
  intent: (typeof INTENTS)[number];
  /** A bit for each seat that an enemy sees itself. */
  contacts: number;
  health: number;
  shield: number;
  down: boolean;
  connected: boolean;
  stance: Stance;
  /** Of a door. */
  open: boolean;
  reviveTicks: number;
  type: number;
  items: number;
  size: Vector3;
}

/** A session at one tick. */
export interface Snapshot {
  tick: number;
  run: RunState;
  /** Recordings have none. */
  party?: Party;
  /** Only a player is told it, and only in a game with [movement]. */
  ownMotion?: PlayerMotion;
  entities: Map<number, Entity>;
}

export function ofKind({ entities }: Snapshot, kind: Entity["kind"]): Entity[] {
  return [...entities.values()].filter((entity) => entity.kind === kind);
}

/** The cover and the shut doors. */
export function obstaclesIn({ entities }: Snapshot): Entity[] {
  return [...entities.values()].filter(({ kind, open }) => kind === "cover" || (kind === "door" && !open));
}

export function memberOf({ party }: Snapshot, player: Entity): Party_Member | undefined {
  return party?.members.find(({ seat }) => seat === player.id - 1);
}

function entityFrom(id: number, row: Row): Entity {
  const { contacts, health, shield, type, items } = row;
  const is = (flag: keyof typeof Entity_Flag): boolean => (row.flags & Entity_Flag[flag]) !== 0;
  return {
    ...{ id, contacts, health, shield, type, items },
    ...{ x: row.x / 100, y: row.y / 100, z: row.z / 100 },
    kind: KINDS[row.kind] ?? "kind_unspecified",
    yaw: (row.yaw / STEPS_PER_TURN) * 2 * Math.PI,
    action: ACTIONS[row.action] ?? "none",
    intent: INTENTS[row.intent] ?? "advance",
    down: is("DOWN"),
    connected: !is("DISCONNECTED"),
    stance: {
      crouched: is("CROUCHED"),
      airborne: is("AIRBORNE"),
      sprinting: is("SPRINTING"),
      dashing: is("DASHING"),
      onLadder: is("ON_LADDER"),
    },
    open: is("OPEN"),
    reviveTicks: row.revive,
    size: { x: row.width / 100, y: row.height / 100, z: row.depth / 100 },
  };
}

/** Adds up the frames of one stream. */
export class FrameReader {
  private readonly rows = new Map<number, Row>();
  private run: RunState = { epoch: 0, phase: "WAITING", stage: 0, owner: 0 };
  private party: Party | undefined;
  private ownMotion: PlayerMotion | undefined;

  read({ tick, run, party, ownMotion, removed, changes }: Frame): Snapshot {
    this.run = run ?? this.run;
    this.party = party ?? this.party;
    this.ownMotion = ownMotion ?? this.ownMotion;
    for (const id of removed) this.rows.delete(id);
    let read = 0;
    const next = (): number => changes[read++] ?? 0;
    for (let id = 0; read < changes.length;) {
      id += next();
      const row = this.rows.get(id) ?? { ...BLANK };
      this.rows.set(id, row);
      const mask = next();
      FIELDS.forEach((field, bit) => {
        if (mask & (1 << bit)) row[field] += next();
      });
    }
    const entities = new Map([...this.rows].map(([id, row]) => [id, entityFrom(id, row)]));
    return { tick, run: this.run, party: this.party, ownMotion: this.ownMotion, entities };
  }
}
