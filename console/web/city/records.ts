import type { GetActiveRaidsReply, GetHideoutReply, Offer, Raid, RaidEvent } from "generated/api";
import * as api from "../api/raid";
import { Listing } from "./listing";

export type Holdings = Pick<GetHideoutReply, "raccoons" | "captured" | "store" | "loadoutIds">;

/** Calls that come during a read share one more read after it, so the last result is the newest. */
function oneAtATime(read: () => Promise<unknown>): () => Promise<unknown> {
  let running: Promise<unknown> = Promise.resolve();
  let waiting: Promise<unknown> | undefined;
  const begin = (): Promise<unknown> => {
    waiting = undefined;
    return (running = read());
  };
  return () => (waiting ??= running.then(begin, begin));
}

/** What the page knows of one hideout. A reply for a hideout that was closed meanwhile changes only its own. */
export class Records {
  holdings: Holdings = { raccoons: [], captured: [], loadoutIds: [] };
  offers: Offer[] = [];
  active: Raid[] = [];
  /** The ids of raids whose records are damaged. */
  setAside: string[] = [];
  /** The point in the log at which `active` is true. Empty until that has been read. */
  cursor = "";
  /** The raids that the server has shown to be past the moment for an encounter, with none. */
  readonly quiet = new Set<string>();
  readonly finished = new Listing(async (page) => {
    const { raids, nextPageToken } = await api.listHistory({ hideoutId: this.hideoutId, ...page });
    return [raids, nextPageToken];
  });
  readonly departed = new Listing(async (page) => {
    const { raccoons, nextPageToken } = await api.listDeparted({ hideoutId: this.hideoutId, ...page });
    return [raccoons, nextPageToken];
  });
  readonly runs = new Listing(async (page) => {
    const { runs, nextPageToken } = await api.listRuns({ hideoutId: this.hideoutId, ...page });
    return [runs, nextPageToken];
  });

  constructor(readonly hideoutId: string) {}

  start({ raids, setAsideRaidIds, cursor }: GetActiveRaidsReply): void {
    [this.active, this.setAside, this.cursor] = [raids, setAsideRaidIds, cursor];
  }

  take({ raid, cursor }: RaidEvent): void {
    this.cursor = cursor;
    if (!raid) return;
    const isOther = ({ raidId }: Raid): boolean => raidId !== raid.raidId;
    if (raid.phase === "RAID_PHASE_COMPLETE") {
      this.active = this.active.filter(isOther);
      this.finished.items = [raid, ...this.finished.items.filter(isOther)];
      this.setAside = this.setAside.filter((raidId) => raidId !== raid.raidId);
      this.quiet.delete(raid.raidId);
    } else if (this.active.every(isOther)) {
      this.active = [...this.active, raid];
    } else {
      this.active = this.active.map((known) => (isOther(known) ? known : raid));
    }
  }

  readonly readHoldings = oneAtATime(async () => {
    const { hideoutId } = this;
    const [holdings, { offers }] = await Promise.all([
      api.getHideout({ hideoutId }),
      api.listOffers({ hideoutId }),
    ]);
    [this.holdings, this.offers] = [holdings, offers];
  });

  readonly readLists = oneAtATime(() => Promise.all([this.finished.read(), this.departed.read()]));
  readonly readRuns = oneAtATime(() => this.runs.read());
}
