// Elements that follow the raid clock. They are made once, and `tickCountdowns` keeps them true.
import type { Int64 } from "generated/api";
import { el, setShare, setText } from "../ui/dom";
import { minutes } from "../ui/words";
import type { RaidClock } from "./raid_clock";

const UNKNOWN = "–:––";

export function countdown(until: Int64): HTMLElement {
  return el("time", { "data-until": until, text: UNKNOWN });
}

export function progress(style: string, from: Int64, until: Int64): HTMLElement {
  return el("span", { class: style, "data-from": from, "data-until": until });
}

export function tickCountdowns(root: HTMLElement, clock: RaidClock): void {
  for (const element of root.querySelectorAll<HTMLElement>("[data-until]")) {
    const { from, until = "0" } = element.dataset;
    if (from) setShare(element, clock.share(from, until));
    else setText(element, clock.known ? minutes(clock.realSeconds(Number(until) - clock.now())) : UNKNOWN);
  }
}
