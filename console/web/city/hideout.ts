import type { Offer, Raccoon, Raid, RaidEvent, RunResult, Target } from "generated/api";
import { CODE } from "generated/constants";
import { Call, newSecret } from "../api/call";
import { isServerLost, onServerLostOrBack } from "../api/heartbeat";
import * as api from "../api/raid";
import { backoffMs, CallError, hasReason, isRetried, unreachable } from "../api/retry";
import { describeError } from "../ui/alerts";
import { FIRST_HIDEOUT, lastPlayer } from "./last_player";
import type { Listing } from "./listing";
import { RaidClock } from "./raid_clock";
import { halfwayMs } from "./raid_facts";
import { type Holdings, Records } from "./records";

const CHOICE_KEY = "packraid.hideout";
const CLOCK_CHECK_MS = 30_000;
const QUIET_CHECK_MS = 1000;

/** The one that a new tab opens, and that is created unasked. */
function ownHideout(): string {
  return lastPlayer.value?.playerId ?? FIRST_HIDEOUT;
}

export interface HideoutListener {
  changed(): void;
  /** Each event comes once, also those of a time when the server was out of reach. */
  happened?(event: RaidEvent): void;
  /** The log does not reach back to the last event that came. */
  missedEvents?(): void;
}

/** The open hideout, kept up to date from the event log. */
export class Hideout {
  readonly clock = new RaidClock();
  targets: Target[] = [];
  speedScale = 1;
  /** Why all this may be out of date. */
  trouble = "";
  missing = false;

  private records = new Records(sessionStorage.getItem(CHOICE_KEY) ?? ownHideout());
  private readonly listeners: HideoutListener[] = [];
  private events: Call<"RaidService/WatchEvents"> | undefined;
  /** Rises whenever the stream is given up, so that the replies of an earlier try are dropped. */
  private generation = 0;
  private failures = 0;
  private checkingQuiet = false;

  constructor() {
    sessionStorage.setItem(CHOICE_KEY, this.id); // Another tab may change the browser's last player.
    void this.connect();
    onServerLostOrBack(() => (isServerLost() ? this.disconnect(unreachable()) : void this.connect()));
    setInterval(() => this.checkClock(), CLOCK_CHECK_MS);
    setInterval(() => this.checkQuiet(), QUIET_CHECK_MS);
  }

  get id(): string {
    return this.records.hideoutId;
  }

  get holdings(): Holdings {
    return this.records.holdings;
  }

  get active(): Raid[] {
    return this.records.active;
  }

  get setAside(): string[] {
    return this.records.setAside;
  }

  get finished(): Listing<Raid> {
    return this.records.finished;
  }

  get departed(): Listing<Raccoon> {
    return this.records.departed;
  }

  get runs(): Listing<RunResult> {
    return this.records.runs;
  }

  get offers(): Offer[] {
    return this.records.offers;
  }

  get idle(): Raccoon[] {
    return this.holdings.raccoons.filter(({ status }) => status === "RACCOON_STATUS_IDLE");
  }

  /** Whether it is certain that this raid meets no encounter. */
  isQuiet({ raidId, encounter, phase }: Raid): boolean {
    return !encounter && (phase === "RAID_PHASE_RETURNING" || this.records.quiet.has(raidId));
  }

  /** Whether it is certain that this raid's encounter is no longer pending. */
  isResolved(hideoutId: string, raidId: string): boolean {
    const raid = this.active.find((known) => known.raidId === raidId);
    return hideoutId === this.id && this.records.cursor !== "" && (!raid || Boolean(raid.encounter?.result));
  }

  listen(listener: HideoutListener): void {
    this.listeners.push(listener);
  }

  newChange(): { hideoutId: string; requestId: string } {
    return { requestId: newSecret(), hideoutId: this.id };
  }

  open(id: string): void {
    this.records = new Records(id || ownHideout());
    this.missing = false;
    sessionStorage.setItem(CHOICE_KEY, this.id);
    void this.connect();
    this.tellChanged();
  }

  async create(): Promise<void> {
    await api.createHideout(this.newChange()).catch((error) => {
      if (!hasReason(error, "HIDEOUT_EXISTS")) throw error; // Another page was quicker.
    });
    await this.connect();
  }

  async showMore(listing: Listing<unknown>): Promise<void> {
    listing.wantMore();
    await (listing === this.runs ? this.records.readRuns() : this.records.readLists());
    this.tellChanged();
  }

  /** For what changes with no event, as prices do when content is reloaded. */
  async readHoldings(): Promise<void> {
    await this.records.readHoldings();
    this.tellChanged();
  }

  private tellChanged(): void {
    for (const listener of this.listeners) listener.changed();
  }

  /** Raids are read only once. After that the stream resumes where it broke, so that no event is skipped. */
  private async connect(): Promise<void> {
    this.closeStream();
    const { generation, records } = this;
    const { hideoutId } = records;
    try {
      ({ targets: this.targets, speedScale: this.speedScale } = await api.listTargets({}));
      const start = records.cursor ? undefined : await api.getActiveRaids({ hideoutId });
      await records.readHoldings();
      const reading = await api.getClock({});
      if (generation !== this.generation) return;
      if (start) records.start(start);
      this.clock.set(reading);
      [this.trouble, this.missing] = ["", false];
      this.events = new Call(
        "RaidService/WatchEvents",
        { hideoutId, cursor: records.cursor },
        { message: (event) => this.take(event), end: (error) => this.fail(error ?? unreachable()) },
      );
      this.tellChanged();
      this.inBackground(Promise.all([records.readLists(), records.readRuns()]));
    } catch (error) {
      if (generation === this.generation) this.fail(error);
    }
  }

  private closeStream(): void {
    this.generation++;
    this.events?.cancel();
    this.events = undefined;
  }

  private disconnect(error: unknown): void {
    this.closeStream();
    this.clock.stop();
    this.trouble = describeError(error);
    this.tellChanged();
  }

  private fail(error: unknown): void {
    this.missing = hasReason(error, "HIDEOUT_NOT_FOUND");
    const logIsGone = this.missing || (error instanceof CallError && error.code === CODE.OUT_OF_RANGE);
    if (logIsGone && this.records.cursor) {
      for (const listener of this.listeners) listener.missedEvents?.();
      return this.open(this.id);
    }
    if (this.missing && [FIRST_HIDEOUT, ownHideout()].includes(this.id))
      return void this.create().catch((refusal) => this.fail(refusal));
    this.disconnect(error);
    const { generation } = this;
    if (isRetried(error))
      setTimeout(() => generation === this.generation && void this.connect(), backoffMs(this.failures++));
  }

  private take(event: RaidEvent): void {
    const { records } = this;
    this.failures = 0;
    records.take(event);
    for (const listener of this.listeners) listener.happened?.(event);
    this.tellChanged();
    this.inBackground(records.readHoldings());
    if (event.encounterResolved || event.raidCompleted || event.rosterChanged)
      this.inBackground(records.readLists());
    if (event.sessionCompleted) this.inBackground(records.readRuns());
  }

  private inBackground(read: Promise<unknown>): void {
    const { generation } = this;
    read.then(
      () => this.tellChanged(),
      (error) => generation === this.generation && this.fail(error),
    );
  }

  private checkClock(): void {
    const { generation } = this;
    if (!this.events) return;
    this.inBackground(api.getClock({}).then((now) => generation === this.generation && this.clock.set(now)));
  }

  /** No event tells of an encounter that did not happen, and silence proves nothing, so this asks. */
  private checkQuiet(): void {
    const { records, clock } = this;
    const isPast = (raid: Raid, nowMs: number): boolean =>
      !raid.encounter && !this.isQuiet(raid) && clock.realSeconds(nowMs - halfwayMs(raid)) > 1;
    if (!this.events || this.checkingQuiet || !this.active.some((raid) => isPast(raid, clock.now()))) return;
    this.checkingQuiet = true;
    const check = api.getActiveRaids({ hideoutId: this.id }).then(({ raids, nowMs }) => {
      for (const raid of raids) if (isPast(raid, Number(nowMs))) records.quiet.add(raid.raidId);
    });
    this.inBackground(check.finally(() => (this.checkingQuiet = false)));
  }
}
