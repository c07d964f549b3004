import { onTokenRefused } from "./api/call";
import { runHeartbeat } from "./api/heartbeat";
import { CityView } from "./city/city_view";
import { tickCountdowns } from "./city/countdown";
import { Hideout } from "./city/hideout";
import { News } from "./city/news";
import { pendingEncounter } from "./city/raid_facts";
import { LevelView } from "./level/level_view";
import { takeCodeFromAddress } from "./play/invitation";
import { PlayView } from "./play/play_view";
import { catalog } from "./session/catalog";
import { ReplayView } from "./session/replay_view";
import { WatchView } from "./session/watch_view";
import { alertBar } from "./ui/alerts";
import { el, setText } from "./ui/dom";
import { serverStatus } from "./ui/server_status";
import { askForToken, tokenButton } from "./ui/token_prompt";
import { goTo, type View, type ViewName } from "./ui/view";

const hideout = new Hideout();
const play = new PlayView(hideout, (offerId) => city.reveal("store", offerId));
const city: CityView = new CityView(hideout, (encounter) => {
  play.offer(encounter);
  goTo("play");
});
const watch = new WatchView();
const level = new LevelView({
  play: (setup, title) => play.startSetup(setup, title).then(() => goTo("play")),
  watchBots: (setup) => watch.startBots(setup).then(() => goTo("watch")),
});
const views: Record<ViewName, View> = { city, play, watch, replay: new ReplayView(), level };

const tabs = Object.entries(views).map(([name, view]) => ({
  view,
  link: el("a", { href: `#${name}`, text: view.title }),
}));
const main = el("main");
const status = el("p", { id: "server-status", role: "status" });
let shown: View | undefined;

function showChosenView(): void {
  const code = takeCodeFromAddress();
  if (code !== undefined) play.followLink(code);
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
  setText(status, serverStatus());
  shown?.draw(performance.now());
  tickCountdowns(document.body, hideout.clock);
}

const brand = el("h1", {}, el("span", { class: "raccoon" }), "packraid");
const navigation = el("nav", {}, ...tabs.map(({ link }) => link));
const header = el("header", {}, brand, navigation, tokenButton, city.hideoutBox, status);
document.body.append(header, main, alertBar);
hideout.listen(new News(hideout, (pane, key) => city.reveal(pane, key)));
onTokenRefused(askForToken);
addEventListener("hashchange", showChosenView);
catalog.read();
showChosenView();
drawFrame();
void runHeartbeat();
