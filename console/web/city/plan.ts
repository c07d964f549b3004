import type { Raccoon, Raid, RaidEncounter, Target } from "generated/api";
import { cheapest } from "../map/geometry";
import type { Hideout } from "./hideout";
import { expectedOnSite, passes, walkMs } from "./raid_facts";

const SUGGESTED_CREW = 2;

/** The target and the raccoons that are picked for the next order. */
export class Plan {
  private targetId = "";
  private ticked = new Set<string>();
  private suggestedFor: string | undefined;

  constructor(
    private readonly hideout: Hideout,
    private readonly onChange: () => void,
    private readonly onTargetPicked: () => void,
  ) {}

  /** Where an encounter is likeliest. */
  get riskiest(): Target | undefined {
    return cheapest(this.hideout.targets, ({ baseChance }) => -baseChance);
  }

  get target(): Target | undefined {
    return this.hideout.targets.find(({ targetId }) => targetId === this.targetId) ?? this.riskiest;
  }

  get crew(): Raccoon[] {
    return this.hideout.idle.filter(({ raccoonId }) => this.ticked.has(raccoonId));
  }

  /** With nobody ticked, backup is everyone who is at home. */
  get backup(): Raccoon[] {
    return this.crew.length > 0 ? this.crew : this.hideout.idle;
  }

  /** On the raid clock. */
  walkMs(raccoons: Raccoon[], distanceM: number): number {
    return walkMs(raccoons, distanceM, this.hideout.speedScale);
  }

  /** If they were sent now. */
  arrivesInTime(backup: Raccoon[], { destination }: Raid, { closesAtMs }: RaidEncounter): boolean {
    return this.hideout.clock.now() + this.walkMs(backup, destination.distanceM) <= Number(closesAtMs);
  }

  /** Whether a wave of the fastest at home would be in time, and enough. */
  canBeSaved(raid: Raid, encounter: RaidEncounter): boolean {
    if (encounter.wavesUsedUp) return false;
    const expected = expectedOnSite(raid, encounter);
    const fastestFirst = this.hideout.idle.sort((a, b) => b.stats.speed - a.stats.speed);
    return fastestFirst.some((_, i) => {
      const wave = fastestFirst.slice(0, i + 1);
      return this.arrivesInTime(wave, raid, encounter) && passes([...expected, ...wave], encounter.threat);
    });
  }

  aimAt(targetId: string): void {
    this.targetId = targetId;
    this.onTargetPicked();
    this.onChange();
  }

  tick(raccoonId: string, on: boolean): void {
    if (on) this.ticked.add(raccoonId);
    else this.ticked.delete(raccoonId);
    this.onChange();
  }

  clear(): void {
    this.ticked.clear();
    this.onChange();
  }

  /** Once for each hideout, ticks the crew that is likeliest to be noticed, so that a first raid is eventful. */
  suggest(): void {
    const { id, idle, active } = this.hideout;
    if (this.suggestedFor === id || idle.length === 0) return;
    this.suggestedFor = id;
    const loud = idle.filter(({ raccoonClass }) => raccoonClass !== "RACCOON_CLASS_SCOUT");
    loud.sort((a, b) => a.stats.stealth - b.stats.stealth);
    this.ticked = new Set(
      loud.slice(0, active.length ? 0 : SUGGESTED_CREW).map(({ raccoonId }) => raccoonId),
    );
    this.onChange();
  }
}
