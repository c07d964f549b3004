import type { OpenedLevel, Vector3 } from "generated/api";
import { hasReason } from "../api/retry";
import { drawLinks, linkLabels } from "../map/draw_links";
import { LevelMap } from "../map/level_map";
import { COLOUR } from "../map/palette";
import { PanZoom } from "../map/pan_zoom";
import { StoreyPicker } from "../map/storey_picker";
import { Surface } from "../map/surface";
import { Cutaway } from "../session/heights";
import { actionButton } from "../ui/action";
import { describeError, showError } from "../ui/alerts";
import { button, type Child, dropDown, el, note, refill, section, setText } from "../ui/dom";
import type { View } from "../ui/view";
import { counted } from "../ui/words";
import {
  droppedSources,
  fromFile,
  meshName,
  pickHandles,
  readAll,
  type Source,
  withAdded,
} from "./level_files";
import { openLevel, setupFor } from "./open_level";
import { SettingsForm } from "./settings_form";

export interface LevelListener {
  play(setup: string, title: string): Promise<void>;
  watchBots(setup: string): Promise<void>;
}

/** A designer's own level: its problems, its storeys, and a game on it. */
export class LevelView implements View {
  readonly title = "Level";
  readonly root: HTMLElement;
  private readonly surface = new Surface();
  private readonly panZoom = new PanZoom(this.surface);
  private readonly storeys = new StoreyPicker();
  private readonly settings = new SettingsForm(() => void this.open());
  private readonly caption = el("p", { id: "level-caption", class: "banner" });
  private readonly chooser = el("input", { id: "level-files", type: "file", multiple: "", hidden: "" });
  private readonly files = el("div", { id: "level-file-list", class: "chips" });
  private readonly problems = el("div", { id: "level-problems", role: "status" });
  private readonly game = el("div");
  private sources: Source[] = [];
  private opened: OpenedLevel | undefined;
  private map: LevelMap | undefined;
  private failure = "";
  /** Undefined until one is chosen, and empty for none. */
  private pack: string | undefined;
  /** One upload runs at a time. What changes meanwhile is sent when it is over. */
  private opening: Promise<void> | undefined;
  private outdated = false;

  constructor(private readonly listener: LevelListener) {
    const { surface, chooser } = this;
    const map = el("div", { class: "map" }, surface.canvas, this.storeys.root);
    this.root = el(
      "div",
      { class: "view" },
      el("div", { class: "stage" }, this.caption, map),
      this.sidebar(),
    );
    chooser.onchange = () => {
      this.add([...(chooser.files ?? [])].map(fromFile));
      chooser.value = ""; // Or choosing the same file again would be no change.
    };
    this.root.ondragover = (event) => event.preventDefault();
    this.root.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      droppedSources(event.dataTransfer).then((sources) => this.add(sources), showError);
    };
    surface.canvas.onclick = (event) => {
      if (this.map && event.shiftKey && !this.panZoom.dragged)
        this.settings.startAt(this.map.onFloor(surface.toWorld(event), this.storeys.shown));
    };
  }

  draw(): void {
    const { surface, map, opened } = this;
    const [spawn] = opened?.playerSpawns ?? [];
    this.storeys.update(map, spawn && { id: 0, y: spawn.y });
    if (map) this.panZoom.fitUnlessSteered(map);
    surface.begin();
    if (map && opened) this.paint(new Cutaway(map, this.storeys.shown), opened);
    setText(this.caption, this.describe());
    const names = this.sources.map(({ name }) => name);
    refill(this.files, names, () => names.map((name) => this.fileChip(name)));
    const errors = this.failure ? [this.failure] : (opened?.errors ?? []);
    const warnings = opened?.warnings ?? [];
    refill(this.problems, [errors, warnings, Boolean(map)], () => [
      ...errors.map((text) => el("p", { class: "bad", text })),
      ...warnings.map((text) => el("p", { class: "warning", text })),
      map && warnings.length === 0 && note("No warnings."),
    ]);
    refill(this.game, [opened?.level, opened?.packs, this.pack], () =>
      opened?.level ? this.gameForm(opened) : [],
    );
  }

  private describe(): string {
    const name = meshName(this.sources) ?? "The level";
    if (this.opening) return `Opening ${name}…`;
    if (this.sources.length === 0) return "Drop a mesh here, with its level file and buffers if it has any.";
    if (!this.opened || !this.map) return `${name} cannot be played.`;
    const counts = [
      counted(this.opened.triangles, "triangle"),
      counted(this.map.storeys.length, "storey"),
      counted(this.opened.warnings.length, "warning"),
    ];
    return [name, ...counts].join(" · ");
  }

  private paint(cutaway: Cutaway, { playerSpawns, packSpawns }: OpenedLevel): void {
    const { surface } = this;
    cutaway.map.draw(surface, cutaway.storey);
    drawLinks(surface, cutaway.map, cutaway.storey);
    surface.nameAll([], linkLabels(cutaway.map, cutaway.storey));
    const mark = (at: Vector3, text: string, colour: string): void =>
      surface.faded(cutaway.opacity(at), () => {
        surface.disc(at, Math.max(0.4, surface.metres(4)), colour);
        if (text) surface.label(at, 16, `${text} ${cutaway.height(at)}`, colour);
      });
    for (const spawn of packSpawns) mark(spawn, "pack", COLOUR.engage);
    playerSpawns.forEach((spawn, i) => mark(spawn, i === 0 ? "start" : "", COLOUR.crew));
  }

  private add(chosen: Source[]): void {
    if (chosen.length === 0) return;
    const before = meshName(this.sources);
    this.sources = withAdded(this.sources, chosen);
    if (this.sources.length === 0) return showError("choose a mesh: .obj, .gltf, .glb or .fbx");
    if (before && before !== meshName(this.sources)) {
      this.settings.forgetStart();
      this.panZoom.steered = false;
    }
    void this.open();
  }

  /** Reads the files again, and sends them. */
  private open(): Promise<void> {
    this.outdated = true;
    return (this.opening ??= this.openUntilCurrent().finally(() => (this.opening = undefined)));
  }

  private async openUntilCurrent(): Promise<void> {
    while (this.outdated) {
      this.outdated = false;
      try {
        const files = await readAll(this.sources);
        this.opened = files.length > 0 ? await openLevel(files, this.settings.read()) : undefined;
        this.failure = "";
      } catch (error) {
        [this.opened, this.failure] = [undefined, describeError(error)];
      }
      this.map = this.opened?.scenery && new LevelMap(this.opened.scenery);
    }
  }

  private async start(begin: (setup: string) => Promise<void>): Promise<void> {
    const attempt = async (): Promise<void> => {
      await this.opening;
      if (this.opened?.level) await begin(setupFor(this.opened.level, this.chosenPack(this.opened)));
    };
    // The server forgets a level when it restarts or reloads its content.
    await attempt().catch((error) => {
      if (!hasReason(error, "BAD_LEVEL")) throw error;
      return this.open().then(attempt);
    });
  }

  private chosenPack({ packs }: OpenedLevel): string {
    return this.pack === "" ? "" : (packs.find((name) => name === this.pack) ?? packs[0] ?? "");
  }

  private fileChip(name: string): HTMLElement {
    return button({ text: `${name} ✕`, "aria-label": `Remove ${name}`, "data-key": name }, () => {
      this.sources = this.sources.filter((source) => source.name !== name);
      void this.open();
    });
  }

  private gameForm(opened: OpenedLevel): Child[] {
    const { listener } = this;
    const packs = opened.packs.map((name): [string, string] => [name, name]);
    const choose = (name: string): void => void (this.pack = name);
    const pack = dropDown(
      { id: "level-pack" },
      [...packs, ["", "no enemies"]],
      this.chosenPack(opened),
      choose,
    );
    const play = (setup: string): Promise<void> => listener.play(setup, meshName(this.sources) ?? "");
    const buttons = el(
      "div",
      { class: "buttons" },
      actionButton({ id: "level-play", class: "primary", text: "Play" }, () => this.start(play)),
      actionButton({ id: "level-watch", text: "Watch bots play" }, () => this.start(listener.watchBots)),
    );
    return [section("Try it", el("label", { class: "field" }, "Against", pack), buttons)];
  }

  private sidebar(): HTMLElement {
    const choose = async (): Promise<void> => {
      const picked = await pickHandles();
      if (picked) this.add(picked);
      else this.chooser.click();
    };
    const buttons = el(
      "div",
      { class: "buttons" },
      actionButton({ id: "level-choose", text: "Choose files" }, choose),
      actionButton({ id: "level-reload", text: "Reload" }, () => this.open()),
    );
    const hint = note("OBJ, glTF, GLB or FBX, on a server that was started with --dev.");
    return el(
      "aside",
      {},
      section("Your level", hint, this.files, buttons, this.chooser),
      section("Settings", this.settings.root),
      this.game,
      this.problems,
    );
  }
}
