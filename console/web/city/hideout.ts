import { type Call, CallError, newSecret, RETRY_MS, UNREACHABLE } from "../api/call";
import * as api from "../api/raid";
import { describeError } from "../ui/alerts";
import { RaidClock } from "./raid_clock";

const OWN_HIDEOUT = "console";
const CHOICE_KEY = "packraid.hideout";
const CLOCK_CHECK_MS = 30_000;
const FINISHED_KEPT = 3;

/** One hideout, kept up to date from the event log. */
export class Hideout {
  id = sessionStorage.getItem(CHOICE_KEY) ?? OWN_HIDEOUT;
  readonly clock = new RaidClock();
  targets: api.Target[] = [];
  speedScale = 1;
  holdings: api.Holdings = { raccoons: [], captured: [] };
  active: api.Raid[] = [];
  /** The latest first. */
  finished: api.Raid[] = [];
  /** Why all this may be out of date. */
  trouble = "";
  missing = false;
  onChange: () => void = () => undefined;

  private events: Call<object, api.RaidEvent> | undefined;
  /** Rises with each load, so that the replies of an earlier one are dropped. */
  private generation = 0;
  private holdingsWanted = 0;

  constructor(private readonly onEvent: (event: api.RaidEvent) => void) {
    void this.load();
    setInterval(
      () =>
        api.getClock({}).then(
          (reading) => this.clock.set(reading),
          () => undefined,
        ),
      CLOCK_CHECK_MS,
    );
  }

  get idle(): api.Raccoon[] {
    return this.holdings.raccoons.filter(({ status }) => status === "RACCOON_STATUS_IDLE");
  }

  newChange(): api.Change {
    return { requestId: newSecret(), hideoutId: this.id };
  }

  open(id: string): void {
    this.id = id || OWN_HIDEOUT;
    sessionStorage.setItem(CHOICE_KEY, this.id);
    [this.holdings, this.active, this.finished] = [{ raccoons: [], captured: [] }, [], []];
    void this.load();
  }

  async create(): Promise<void> {
    await api.createHideout(this.newChange());
    await this.load();
  }

  private async load(): Promise<void> {
    const generation = ++this.generation;
    const hideoutId = this.id;
    this.events?.cancel();
    try {
      ({ targets: this.targets, speedScale: this.speedScale } = await api.listTargets({}));
      const { raids, cursor } = await api.getActiveRaids({ hideoutId });
      const holdings = await api.getHideout({ hideoutId });
      const history = await api.listHistory({ hideoutId, pageSize: FINISHED_KEPT });
      this.clock.set(await api.getClock({}));
      if (generation !== this.generation) return;
      [this.active, this.holdings, this.finished] = [raids, holdings, history.raids];
      [this.trouble, this.missing] = ["", false];
      this.events = api.watchEvents(
        { hideoutId, cursor },
        { message: (event) => this.take(event), end: (error) => this.fail(error) },
      );
      this.onChange();
    } catch (error) {
      if (generation === this.generation) this.fail(error);
    }
  }

  private fail(error: unknown): void {
    const reason = error instanceof CallError ? error.reason : UNREACHABLE;
    const generation = this.generation;
    this.missing = reason === "HIDEOUT_NOT_FOUND";
    if (this.missing && this.id === OWN_HIDEOUT)
      return void this.create().catch((refusal) => this.fail(refusal));

    this.trouble = describeError(error);
    this.clock.stop();
    this.onChange();
    if (this.missing || reason === "BAD_TOKEN" || reason === "UNKNOWN_METHOD") return;
    setTimeout(() => generation === this.generation && void this.load(), RETRY_MS);
  }

  private take(event: api.RaidEvent): void {
    const { raid } = event;
    if (raid) {
      const isOther = ({ raidId }: api.Raid): boolean => raidId !== raid.raidId;
      if (raid.phase === "RAID_PHASE_COMPLETE") {
        this.active = this.active.filter(isOther);
        this.finished = [raid, ...this.finished.filter(isOther)].slice(0, FINISHED_KEPT);
      } else if (this.active.every(isOther)) {
        this.active.push(raid);
      } else {
        this.active = this.active.map((known) => (isOther(known) ? known : raid));
      }
    }
    this.onEvent(event);
    this.onChange();
    if (++this.holdingsWanted === 1) void this.readHoldings();
  }

  /** One read at a time, and one more if events came during it. */
  private async readHoldings(): Promise<void> {
    while (this.holdingsWanted > 0) {
      const [asked, hideoutId] = [this.holdingsWanted, this.id];
      // A failure here also ends the event stream, which reports it.
      const holdings = await api.getHideout({ hideoutId }).catch(() => this.holdings);
      if (hideoutId === this.id) this.holdings = holdings;
      this.holdingsWanted -= asked;
      this.onChange();
    }
  }
}
