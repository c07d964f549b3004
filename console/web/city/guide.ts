import type { Raid, RaidEncounter } from "generated/api";
import { cheapest } from "../map/geometry";
import { button, type Child, el } from "../ui/dom";
import { countdown } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import {
  crewAt,
  halfwayMs,
  isLate,
  onSite,
  openEncounter,
  passes,
  pendingEncounter,
  savingWave,
  wavesIn,
} from "./raid_facts";

function strong(...words: Child[]): HTMLElement {
  return el("strong", {}, ...words);
}

/** With less `urgency` first. Among equals, the one with the earlier `dueMs`. */
interface Advice {
  urgency: number;
  dueMs: number;
  words: Child[];
}

const URGENCY = { failing: 0, awaitingBackup: 1, passing: 2, played: 3, atRisk: 4, safe: 5 };

function adviseOnFailing(raid: Raid, encounter: RaidEncounter, plan: Plan): Child[] {
  const waves = wavesIn(raid, "WAVE_STATE_OUTBOUND");
  const late = waves.some((wave) => isLate(wave, encounter));
  const backup = waves.length > 0 && (late ? " Its backup will be too late." : " Its backup is too weak.");
  const options = [
    plan.canBeSaved(raid, encounter) && "send backup",
    !encounter.attemptsUsedUp && "play the fight yourself",
    "confirm and take the losses",
  ];
  return [
    strong(`${crewAt(raid)} is in trouble.`),
    backup,
    ` You can ${options.filter(Boolean).join(", or ")}.`,
  ];
}

function adviseOnEncounter(raid: Raid, encounter: RaidEncounter, plan: Plan): Advice {
  const advice = (urgency: number, ...words: Child[]): Advice => ({
    urgency,
    dueMs: Number(encounter.closesAtMs),
    words,
  });
  if (encounter.live)
    return advice(URGENCY.played, strong(`${crewAt(raid)} is in a fight.`), " Its backup window waits.");
  if (passes(onSite(raid), encounter.threat)) {
    const next = " Press Confirm on its card to pass the check.";
    return advice(URGENCY.passing, strong(`${crewAt(raid)} is strong enough.`), next);
  }
  const wave = savingWave(raid, encounter);
  if (!wave) return advice(URGENCY.failing, ...adviseOnFailing(raid, encounter, plan));
  const arrival = strong(`Enough backup reaches ${crewAt(raid)} in `, countdown(wave.arrivesAtMs));
  return advice(URGENCY.awaitingBackup, arrival, ". Confirm once it is there.");
}

function adviseOnRaid(raid: Raid, hideout: Hideout, plan: Plan): Advice {
  const encounter = pendingEncounter(raid);
  if (encounter) return adviseOnEncounter(raid, encounter, plan);
  const place = raid.destination.name;
  if (raid.encounter || hideout.isQuiet(raid)) {
    const end = countdown(raid.completesAtMs);
    const words = raid.encounter
      ? [strong(`The raid on ${place} ends in `, end), ". It runs on if you close this page."]
      : [strong(`No encounter this time at ${place}.`), " The crew is home in ", end, "."];
    return { urgency: URGENCY.safe, dueMs: Number(raid.completesAtMs), words };
  }
  const words = [
    strong(`Any trouble at ${place} starts in `, countdown(String(halfwayMs(raid)))),
    ". Meanwhile, ",
    el("a", { href: "#play", text: "play a mission" }),
    ": an alert will call you back.",
  ];
  return { urgency: URGENCY.atRisk, dueMs: halfwayMs(raid), words };
}

/** What `advise` takes from the clock, which changes with no event. */
export function savableRaids({ active }: Hideout, plan: Plan): boolean[] {
  return active.map((raid) => {
    const encounter = openEncounter(raid);
    return encounter !== undefined && plan.canBeSaved(raid, encounter);
  });
}

function adviseOnEmptyRoster({ offers }: Hideout, showOffer: (offerId?: string) => void): Child[] {
  const recruits = offers.filter(({ recruit, refusal }) => recruit && !refusal);
  const offer = recruits.find(({ price }) => price.length === 0) ?? recruits[0];
  const text = offer
    ? `${offer.name}${offer.price.length === 0 ? ", for free" : ""}`
    : "see what a recruit costs";
  const link = button({ id: "to-recruit", class: "link", text }, () => showOffer(offer?.offerId));
  return [strong("Nobody is left."), " Start again in the Store: ", link, "."];
}

/** What to do next, in one line, about the raid that needs it most. */
export function advise(hideout: Hideout, plan: Plan, showOffer: (offerId?: string) => void): Child[] {
  if (hideout.trouble) return [el("strong", { class: "bad", text: hideout.trouble })];
  const advice = hideout.active.map((raid) => adviseOnRaid(raid, hideout, plan));
  const urgency = Math.min(...advice.map((one) => one.urgency));
  const first = cheapest(advice, (one) => (one.urgency === urgency ? one.dueMs : Infinity));
  if (first) return first.words;
  if (!plan.riskiest || !hideout.holdings.store) return ["Loading the city."];
  if (hideout.idle.length === 0) return adviseOnEmptyRoster(hideout, showOffer);
  const hint = `${plan.riskiest.destination.name} is the likeliest to give them an encounter, if no Scout goes.`;
  return [strong("Pick a target and a crew, then press Dispatch. "), hint];
}
