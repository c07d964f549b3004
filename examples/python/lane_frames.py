"""Decodes the frames of the datagram lane, as docs/datagram-format.md has them. It uses no socket."""

from dataclasses import dataclass, field, replace

from google.protobuf.message import DecodeError  # type: ignore[import]
from packraid.v1.session_pb2 import Cue, Entity, Frame, OwnMovement, PlayerMotion

HELLO, KEEPALIVE, INPUTS, FRAME = 1, 2, 3, 4
KEPT_TICKS = 60
FIRST_GAME_FIELD = 64
MAX_MOVE_CM = 2**20
CUE_ORDERS = dict(ticks_ago=0, kind=3, source=4, target=4, amount=3, x_cm=8, y_cm=3, z_cm=8, attack=0)


class UnusableFrame(Exception):
    """It is late, has no baseline here, or is malformed."""


class Bits:
    def __init__(self, data: bytes) -> None:
        self.value = int.from_bytes(data, "big")
        self.left = 8 * len(data)

    def bits(self, count: int) -> int:
        if count > self.left:
            raise UnusableFrame("it ends too soon")
        self.left -= count
        return self.value >> self.left & (1 << count) - 1

    def flag(self) -> bool:
        return self.bits(1) == 1

    def number(self, order: int) -> int:
        width = order
        while not self.flag():
            width += 1
        return (1 << width) + self.bits(width) - (1 << order)

    def signed(self, order: int) -> int:
        number = self.number(order)
        return -(number + 1) // 2 if number % 2 else number // 2


@dataclass(frozen=True)
class EntityState:
    # By Entity.Field, or by FIRST_GAME_FIELD plus the index of a declared one. One that is absent is 0.
    fields: dict[int, int] = field(default_factory=dict)
    as_of: int = 0
    speed_x: int = 0
    speed_z: int = 0


LaneWorld = dict[int, EntityState]


@dataclass
class LaneFrame:
    tick: int
    epoch: int
    stage: int
    playing: bool
    proven: bool
    last_input: int
    last_received_input: int
    last_cue: int
    cues: list[Cue]
    world: LaneWorld
    own_motion: PlayerMotion | None
    own_movement: OwnMovement | None  # None while the player moves by the mission's numbers.


def wrap(value: int) -> int:
    """As a signed sum of 32 bits does."""
    return (value + 2**31) % 2**32 - 2**31


def divide(value: int, by: int) -> int:
    """Toward zero, where Python's // rounds down."""
    return value // by if value >= 0 else -(-value // by)


def read_cues(bits: Bits, last_cue: int) -> list[Cue]:
    count = bits.number(2)
    first = last_cue - bits.number(0) - count + 1
    values = dict.fromkeys(CUE_ORDERS, 0)
    cues = []
    for number in range(first, first + count):
        for name, order in CUE_ORDERS.items():
            values[name] = wrap(values[name] + bits.signed(order))
        cues.append(Cue(number=number, **values))  # type: ignore[arg-type]
    return cues


def read_ids(bits: Bits, baseline: LaneWorld) -> LaneWorld:
    toggled: set[int] = set()
    entity = 0
    for _ in range(bits.number(0)):
        entity += bits.number(4)
        length = bits.number(0) + 1
        toggled.update(range(entity, entity + length))
        entity += length
    return {entity: baseline.get(entity, EntityState()) for entity in sorted(toggled ^ baseline.keys())}


def read_entity(bits: Bits, old: EntityState, tick: int, move_order: int, turn_order: int) -> EntityState:
    time = tick - old.as_of
    fields = dict(old.fields)

    def add(index: int, change: int) -> None:
        fields[index] = wrap(fields.get(index, 0) + change)

    def speed(axis: int) -> int:
        moved = wrap(fields.get(axis, 0) - old.fields.get(axis, 0))
        return divide(max(-MAX_MOVE_CM, min(moved, MAX_MOVE_CM)) * 16, time) if old.as_of else 0

    if not bits.flag():
        return replace(old, as_of=tick, speed_x=0, speed_z=0)
    add(Entity.X, divide(old.speed_x * time, 16) + bits.signed(move_order))
    add(Entity.Z, divide(old.speed_z * time, 16) + bits.signed(move_order))
    fields[Entity.YAW] = (fields.get(Entity.YAW, 0) + bits.signed(turn_order)) % 1024
    index = 0
    for _ in range(bits.number(0)):
        index += bits.number(2)
        add(index, bits.signed(2))
        index += 1
    return EntityState(fields, tick, speed(Entity.X), speed(Entity.Z))


def read_world(bits: Bits, baseline: LaneWorld, tick: int) -> LaneWorld:
    world = read_ids(bits, baseline)
    defers_some, move_order, turn_order = bits.flag(), bits.bits(3), bits.bits(3)
    for entity, old in world.items():
        if not (defers_some and bits.flag()):
            world[entity] = read_entity(bits, old, tick, move_order, turn_order)
    return world


def read_own_fields(rest: bytes) -> Frame:
    try:
        own: Frame = Frame.FromString(rest)
    except DecodeError:
        return Frame()
    return own


def movement_in(own: Frame, of_baseline: OwnMovement | None) -> OwnMovement | None:
    if not own.HasField("own_movement"):
        return None
    return own.own_movement if own.own_movement.HasField("rules") else of_baseline


class FrameDecoder:
    """The baselines of one lane."""

    def __init__(self) -> None:
        self.worlds: dict[int, LaneWorld] = {}
        self.movements: dict[int, OwnMovement | None] = {}
        self.last_tick = 0

    def decode(self, datagram: bytes) -> LaneFrame:
        bits = Bits(datagram[1:])
        tick, age = bits.number(12), bits.number(2)
        if tick <= self.last_tick:
            raise UnusableFrame("it is late")
        if age and tick - age not in self.worlds:
            raise UnusableFrame("its baseline is not here")
        epoch, stage, playing, proven = bits.number(0), bits.number(0), bits.flag(), bits.flag()
        last_input = bits.number(10)
        last_received_input = last_input + bits.number(0)
        last_cue = bits.number(10)
        cues = read_cues(bits, last_cue)
        world = read_world(bits, self.worlds[tick - age] if age else {}, tick)
        own = read_own_fields(datagram[len(datagram) - bits.left // 8 :])
        movement = movement_in(own, self.movements[tick - age] if age else None)

        self.worlds = {at: kept for at, kept in self.worlds.items() if at >= tick - KEPT_TICKS}
        self.movements = {at: self.movements[at] for at in self.worlds}
        self.worlds[tick], self.movements[tick] = world, movement
        self.last_tick = tick
        return LaneFrame(
            tick,
            epoch,
            stage,
            playing,
            proven,
            last_input,
            last_received_input,
            last_cue,
            cues,
            world,
            own.own_motion if own.HasField("own_motion") else None,
            movement,
        )
