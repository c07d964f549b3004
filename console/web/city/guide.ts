import type { Raid } from "../api/raid";
import { type Child, el } from "../ui/dom";
import { countdown } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import type { RaidClock } from "./raid_clock";
import { bestSum, onSite, pendingEncounter, wavesIn } from "./raid_facts";

function strong(text: string): HTMLElement {
  return el("strong", { text });
}

function adviseOnEncounter(raid: Raid): Child[] {
  const encounter = pendingEncounter(raid);
  if (!encounter || encounter.live)
    return [strong("The encounter is being played."), " The backup window waits."];
  if (bestSum(onSite(raid), encounter.threat) >= encounter.threat.threshold) {
    return [strong("They are enough now."), " Press Confirm to pass the check, or Play it to fight anyway."];
  }
  const [wave] = wavesIn(raid, "WAVE_STATE_OUTBOUND");
  if (wave) return [strong("Backup arrives in "), countdown(wave.arrivesAtMs), ". Confirm once it is there."];
  return [
    strong("The crew is in trouble."),
    " Send backup, play the fight yourself, or confirm and take the losses.",
  ];
}

/** An encounter, if one was rolled, opens at half the looting. */
function halfwayMs(raid: Raid): number {
  return (Number(raid.arrivesAtMs) + Number(raid.leavesAtMs)) / 2;
}

/** No event tells of an encounter that did not happen, so this goes by the clock. */
export function wentUnnoticed(raid: Raid, clock: RaidClock): boolean {
  return !raid.encounter && clock.realSeconds(clock.now() - halfwayMs(raid)) > 1;
}

function adviseOnRaid(raid: Raid, clock: RaidClock): Child[] {
  if (wentUnnoticed(raid, clock)) {
    return [strong("No encounter this time."), " The crew is home in ", countdown(raid.completesAtMs), "."];
  }
  if (raid.encounter) {
    return [
      strong("The raid ends in "),
      countdown(raid.completesAtMs),
      ". It runs on if you close this page.",
    ];
  }
  const practise = el("a", { href: "#play", text: "practise a fight" });
  return [
    strong("Any trouble starts in "),
    countdown(String(halfwayMs(raid))),
    ". Meanwhile, ",
    practise,
    ": an alert will call you back.",
  ];
}

/** What to do next, in one line. */
export function advise(hideout: Hideout, plan: Plan): Child[] {
  if (hideout.trouble) return [el("strong", { class: "bad", text: hideout.trouble })];
  const troubled = hideout.active.find(pendingEncounter);
  if (troubled) return adviseOnEncounter(troubled);
  const [raid] = hideout.active;
  if (raid) return adviseOnRaid(raid, hideout.clock);
  if (!plan.riskiest) return ["Loading the city."];
  if (hideout.idle.length === 0)
    return [strong("Nobody is left."), " Type a new hideout's name to start afresh."];
  const hint = `${plan.riskiest.destination.name} is the likeliest to give them an encounter, if no Scout goes.`;
  return [strong("Pick a target and a crew, then press Dispatch. "), hint];
}
