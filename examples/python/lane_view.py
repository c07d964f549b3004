"""Makes one game of the frames of both lanes: "Two lanes, one game" in docs/datagram-format.md."""

from first_client import World, apply_frame
from lane_frames import FIRST_GAME_FIELD, EntityState, LaneFrame, LaneWorld, wrap
from packraid.v1.session_pb2 import Cue, Frame, OwnMovement, PlayerMotion, RunState


def apply_game_fields(world: World, frame: Frame) -> None:
    """After `apply_frame`. They get the numbers that they have on the lane."""
    numbers = iter(frame.game_fields)
    entity = 0
    for gap, index, change in zip(numbers, numbers, numbers):
        entity += gap
        fields = world[entity]
        fields[FIRST_GAME_FIELD + index] = wrap(fields.get(FIRST_GAME_FIELD + index, 0) + change)


class View:
    """A game draws `shown`, and plays and clears `cues`, each of which comes with its tick."""

    def __init__(self) -> None:
        self.tick = 0
        self.shown: LaneWorld = {}
        self.run = RunState()
        self.own_motion: PlayerMotion | None = None  # What prediction starts from.
        self.own_movement: OwnMovement | None = None  # What it steps by, if not the mission's numbers.
        self.cues: list[tuple[int, Cue]] = []

        self.stream_world: World = {}
        self.stream_run = RunState()
        self.stream_motion: PlayerMotion | None = None
        self.stream_movement: OwnMovement | None = None
        self.stream_tick = 0
        self.lane_tick = 0  # Of the last frame that was shown from the lane.
        self.newest = (0, 0)
        self.have = 0

    def take_from_stream(self, frame: Frame) -> None:
        apply_frame(self.stream_world, frame)
        apply_game_fields(self.stream_world, frame)
        self.stream_tick = frame.tick
        if frame.HasField("run"):
            if frame.run.epoch != self.stream_run.epoch:
                self.have = 0
            self.stream_run = frame.run
            del self.run.goals[:]  # Even if this frame is not shown, since the lane has none.
            self.run.goals.extend(frame.run.goals)
        if frame.HasField("own_motion"):
            self.stream_motion = frame.own_motion
        if frame.HasField("own_movement"):
            self.stream_movement = frame.own_movement if frame.own_movement.HasField("rules") else None
        for cue in frame.cues:
            if (frame.tick - cue.ticks_ago, cue.number) > self.newest:
                self.take_cue(frame.tick, cue)
        self.have = max(self.have, frame.last_cue)
        stands_still = self.stream_run.HasField("notice") or self.stream_run.phase > RunState.PLAYING
        if frame.tick > self.lane_tick or (frame.tick == self.lane_tick and stands_still):
            self.tick = frame.tick
            self.run.CopyFrom(self.stream_run)
            self.own_motion, self.own_movement = self.stream_motion, self.stream_movement
            self.shown = {
                id: EntityState(dict(fields), frame.tick) for id, fields in self.stream_world.items()
            }

    def take_from_lane(self, frame: LaneFrame) -> bool:
        """Returns whether it is shown."""
        if not frame.proven or frame.epoch != self.stream_run.epoch or frame.tick <= self.tick:
            return False
        self.tick = self.lane_tick = frame.tick
        self.run.phase = RunState.PLAYING if frame.playing else RunState.WAITING
        self.run.stage = frame.stage
        self.run.ClearField("notice")
        self.own_motion, self.own_movement = frame.own_motion, frame.own_movement
        newer = {
            id: max(state, self.shown.get(id, state), key=lambda state: state.as_of)
            for id, state in frame.world.items()
        }
        self.shown = {id: state for id, state in newer.items() if state.as_of}
        for cue in frame.cues:
            if cue.number == self.have + 1:
                self.have += 1
                self.take_cue(frame.tick, cue)
        return True

    def take_cue(self, frame_tick: int, cue: Cue) -> None:
        self.newest = frame_tick - cue.ticks_ago, cue.number
        self.cues.append((frame_tick - cue.ticks_ago, cue))
