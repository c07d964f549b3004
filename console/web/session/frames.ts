import {
  Entity_Action,
  Entity_Field,
  Entity_Flag,
  Entity_Intent,
  Entity_Kind,
  type Frame,
  type OwnMovement,
  type Party,
  type Party_Member,
  type PlayerMotion,
  type RunState,
  type Vector3,
} from "generated/api";

export const STEPS_PER_TURN = 1024;
const FIRST_GAME_KIND = 128;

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

type Fields = Readonly<Record<number, number>>;

export type Stance = Record<"crouched" | "airborne" | "sprinting" | "dashing" | "onLadder", boolean>;

export interface Entity extends Vector3 {
  id: number;
  kind: (typeof KINDS)[number] | "game";
  /** By which one of a game's own kinds is found among its declarations. */
  kindNumber: number;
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
  locked: boolean;
  reviveTicks: number;
  type: number;
  items: number;
  size: Vector3;
  source: number;
  /** The game's own, by their index. One that is missing is 0. */
  fields: Fields;
}

/** A session at one tick. */
export interface Snapshot {
  tick: number;
  run: RunState;
  /** Recordings have none. */
  party?: Party;
  /** Only a player is told it, and only in a game with [movement]. */
  ownMotion?: PlayerMotion;
  /** Likewise, once a script has changed how that player moves. */
  ownMovement?: OwnMovement;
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

function entityFrom(id: number, row: Row, fields: Fields = {}): Entity {
  const { contacts, health, shield, type, items, source } = row;
  const is = (flag: keyof typeof Entity_Flag): boolean => (row.flags & Entity_Flag[flag]) !== 0;
  return {
    ...{ id, contacts, health, shield, type, items, source, fields },
    ...{ x: row.x / 100, y: row.y / 100, z: row.z / 100 },
    kind: row.kind >= FIRST_GAME_KIND ? "game" : (KINDS[row.kind] ?? "kind_unspecified"),
    kindNumber: row.kind,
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
    locked: is("LOCKED"),
    reviveTicks: row.revive,
    size: { x: row.width / 100, y: row.height / 100, z: row.depth / 100 },
  };
}

/** Adds up the frames of one stream. */
export class FrameReader {
  private readonly rows = new Map<number, Row>();
  /** Earlier snapshots share these, so they are replaced and never changed. */
  private readonly fields = new Map<number, Fields>();
  private run: RunState = { epoch: 0, phase: "WAITING", stage: 0, owner: 0, goals: [] };
  private party: Party | undefined;
  private ownMotion: PlayerMotion | undefined;
  private ownMovement: OwnMovement | undefined;

  read(frame: Frame): Snapshot {
    this.run = frame.run ?? this.run;
    this.party = frame.party ?? this.party;
    this.ownMotion = frame.ownMotion ?? this.ownMotion;
    this.ownMovement = frame.ownMovement ?? this.ownMovement;
    for (const id of frame.removed) {
      this.rows.delete(id);
      this.fields.delete(id);
    }
    this.addChanges(frame.changes);
    this.addGameFields(frame.gameFields);
    const { run, party, ownMotion, ownMovement, rows, fields } = this;
    const entities = new Map([...rows].map(([id, row]) => [id, entityFrom(id, row, fields.get(id))]));
    return { tick: frame.tick, run, party, ownMotion, ownMovement, entities };
  }

  private addChanges(changes: number[]): void {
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
  }

  private addGameFields(numbers: number[]): void {
    for (let read = 0, id = 0; read < numbers.length; read += 3) {
      const [gap = 0, index = 0, change = 0] = numbers.slice(read, read + 3);
      id += gap;
      const before = this.fields.get(id);
      // The change between two 32-bit numbers may itself have wrapped.
      this.fields.set(id, { ...before, [index]: ((before?.[index] ?? 0) + change) | 0 });
    }
  }
}
