import { onTokenRefused } from "./api/call";
import { CityView } from "./city/city_view";
import { Hideout } from "./city/hideout";
import { announce } from "./city/news";
import { pendingEncounter } from "./city/raid_facts";
import { PlayView } from "./play/play_view";
import { ReplayView } from "./session/replay_view";
import { WatchView } from "./session/watch_view";
import { alertStack } from "./ui/alerts";
import { el } from "./ui/dom";
import { askForToken } from "./ui/token_prompt";
import { goTo, type View, type ViewName } from "./ui/view";

const hideout = new Hideout(announce);
const play = new PlayView();
const views: Record<ViewName, View> = {
  city: new CityView(hideout, (encounter) => {
    play.offer(encounter);
    goTo("play");
  }),
  play,
  watch: new WatchView(),
  replay: new ReplayView(),
};

const tabs = Object.entries(views).map(([name, view]) => ({
  view,
  link: el("a", { href: `#${name}`, text: view.title }),
}));
const main = el("main");
let shown: View | undefined;

function showChosenView(): void {
  const chosen = tabs.find(({ link }) => link.hash === location.hash)?.view ?? views.city;
  for (const { view, link } of tabs) link.classList.toggle("current", view === chosen);
  if (chosen === shown) return;
  shown?.hide?.();
  shown = chosen;
  main.replaceChildren(chosen.root);
  chosen.show?.();
}

function drawFrame(): void {
  requestAnimationFrame(drawFrame);
  navigation.classList.toggle("urgent", hideout.active.some(pendingEncounter));
  shown?.draw(performance.now());
}

const brand = el("h1", {}, el("span", { class: "raccoon" }), "packraid");
const navigation = el("nav", {}, ...tabs.map(({ link }) => link));
document.body.append(el("header", {}, brand, navigation), main, alertStack);
onTokenRefused(askForToken);
addEventListener("hashchange", showChosenView);
showChosenView();
drawFrame();
