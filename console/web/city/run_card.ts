import type { LootStack, RunOutcome, RunPlayer, RunResult } from "generated/api";
import { catalog } from "../session/catalog";
import { el, note, tag } from "../ui/dom";
import { counted, minutes } from "../ui/words";
import { describeLoot } from "./raid_facts";

const OUTCOMES: Partial<Record<RunOutcome, { word: string; tone: string }>> = {
  RUN_OUTCOME_VICTORY: { word: "Victory", tone: "good" },
  RUN_OUTCOME_DEFEAT: { word: "Defeat", tone: "bad" },
  RUN_OUTCOME_ABANDONED: { word: "Abandoned", tone: "" },
  RUN_OUTCOME_LOST: { word: "Server lost", tone: "warning" },
};

export function runKey({ sessionId, epoch }: Pick<RunResult, "sessionId" | "epoch">): string {
  return `${sessionId}/${epoch}`;
}

export function describeOutcome({ outcome }: RunResult): string {
  return OUTCOMES[outcome]?.word ?? "Over";
}

export function paidTo({ players }: RunResult, playerId: string): LootStack[] {
  return players.find((player) => player.playerId === playerId)?.paid ?? [];
}

export function describePay(run: RunResult, playerId: string): string {
  const paid = paidTo(run, playerId);
  const stages = `${run.stagesCleared} of ${counted(run.stageCount, "stage")} cleared.`;
  return paid.length > 0 ? `${stages} Paid ${describeLoot(paid)}.` : stages;
}

function describePlayer({ name, kicked, absent, left }: RunPlayer): string {
  return name + (kicked ? " (kicked)" : absent ? " (never came)" : left ? " (left)" : "");
}

export function runCard(run: RunResult, playerId: string): HTMLElement {
  const outcome = tag(describeOutcome(run), OUTCOMES[run.outcome]?.tone);
  return el(
    "article",
    { class: "card run", "data-key": runKey(run), tabindex: "-1" },
    el("div", { class: "row" }, el("h3", { text: catalog.titleOf(run) }), outcome),
    note(`${run.players.map(describePlayer).join(", ")} · ${minutes(Number(run.durationMs) / 1000)}`),
    el("p", { text: describePay(run, playerId) }),
  );
}
