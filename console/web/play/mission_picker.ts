import type { Mission } from "generated/api";
import { catalog } from "../session/catalog";
import { type Child, dropDown, el, facts, note, radioCard, tag } from "../ui/dom";
import { counted, spaced } from "../ui/words";
import { type Choices, chosenDifficulty, chosenMission } from "./choices";

type Choose = (change: Partial<Choices>) => void;

function describePartySize({ minPlayers, maxPlayers }: Mission): string {
  return (minPlayers === maxPlayers ? "" : `${minPlayers} to `) + counted(maxPlayers, "player");
}

export function missionList(choices: Choices, choose: Choose): HTMLElement {
  const cards = catalog.missions.map((mission) => {
    const { missionId, name, backendOnly } = mission;
    const stages = chosenDifficulty({ ...choices, missionId })?.levels.length ?? 0;
    return radioCard(
      "mission",
      missionId,
      mission === chosenMission(choices),
      () => choose({ missionId }),
      el("strong", { text: name }),
      note(
        `${describePartySize(mission)} · ${counted(stages, "stage")} `,
        backendOnly && tag("backend only", "warning"),
      ),
    );
  });
  const none = catalog.trouble
    ? el("p", { class: "bad", text: catalog.trouble })
    : note("Loading the missions.");
  const attributes = { id: "missions", class: "choices", role: "radiogroup", "aria-label": "Mission" };
  return el("div", attributes, ...cards, cards.length === 0 && none);
}

export function missionDetails(choices: Choices, choose: Choose): Child {
  const [mission, option] = [chosenMission(choices), chosenDifficulty(choices)];
  if (!mission || !option) return undefined;
  const pay = (amount = 0): string => `${amount} ${spaced(mission.rewardItem)}`;
  const difficulty = dropDown(
    { id: "difficulty" },
    mission.difficulties.map(({ difficulty, name }) => [difficulty, name]),
    option.difficulty,
    (difficulty) => choose({ difficulty }),
  );
  const stages = option.levels.map((level, i): [Child, Child] => [
    `${i + 1}. ${spaced(level)}`,
    pay(option.stageRewards[i]),
  ]);
  const total = option.stageRewards.reduce((sum, amount) => sum + amount, 0);
  return el(
    "div",
    { id: "mission", class: "stack" },
    el("h4", { text: mission.name }),
    mission.description && el("p", { text: mission.description }),
    mission.backendOnly &&
      note("Only a backend may start this for players. The console may, as an operator."),
    mission.difficulties.length > 1 && el("label", { class: "field" }, "Difficulty", difficulty),
    facts([...stages, ["Each player", el("strong", { text: pay(total) })]]),
    note("Each stage pays into your hideout's store as it is cleared."),
  );
}
