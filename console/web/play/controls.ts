import { PlayerInput_Button } from "generated/api";
import type { Point } from "../map/geometry";
import { type Child, el, facts } from "../ui/dom";

// Keys go by their place on the keyboard, so that WASD is the same shape in every layout.
const DIRECTIONS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};
const BUTTONS: Record<string, number> = {
  Mouse: PlayerInput_Button.FIRE,
  Space: PlayerInput_Button.FIRE,
  KeyE: PlayerInput_Button.INTERACT,
  KeyQ: PlayerInput_Button.PLACE_COVER,
  KeyR: PlayerInput_Button.REMOVE_COVER,
};
const GAME_KEYS = new Set([...Object.values(DIRECTIONS).flat(), ...Object.keys(BUTTONS)]);

export function describeControls(): HTMLElement {
  const keys = (...names: string[]): Child => el("span", {}, ...names.map((text) => el("kbd", { text })));
  return facts([
    [keys("W", "A", "S", "D"), "Move"],
    [keys("Mouse"), "Aim; hold the button to fire"],
    [keys("E"), "Hold to revive, loot or take the core"],
    [keys("Q", "R"), "Place cover, remove it"],
    [keys("1", "2", "3"), "Choose a weapon"],
    [keys("F"), "Ping where you point"],
    [keys("Enter"), "Chat; Esc to stop typing"],
  ]);
}

export interface PartyKeys {
  chat(): void;
  ping(): void;
}

/** The keyboard and the mouse, while `canvas` is on the page. */
export class Controls {
  /** Among the weapons that the player carries. */
  slot = 0;
  pointer: { clientX: number; clientY: number } | undefined;
  private readonly held = new Set<string>();
  /** A press that is shorter than a tick still counts. */
  private tapped = 0;
  /** The control that was last clicked. Nobody asked for its focus, so Space and Enter stay the game's. */
  private clicked: Element | null = null;
  private readonly released = new AbortController();

  constructor(
    private readonly canvas: HTMLElement,
    private readonly partyKeys: PartyKeys,
  ) {
    const { signal } = this.released;
    addEventListener("keydown", (event) => this.keyDown(event), { signal });
    addEventListener("keyup", ({ code }) => this.held.delete(code), { signal });
    addEventListener("pointermove", (event) => (this.pointer = event), { signal });
    addEventListener(
      "pointerdown",
      ({ target }) => (this.clicked = (target as Element).closest("label, button, a")),
      { signal },
    );
    addEventListener("pointerup", () => this.held.delete("Mouse"), { signal });
    addEventListener("blur", () => this.held.clear(), { signal });
    canvas.onpointerdown = () => this.press("Mouse");
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  /** Of length 1 or 0. */
  direction(): Point {
    const pushes = (way: keyof typeof DIRECTIONS): number =>
      Number(DIRECTIONS[way].some((code) => this.held.has(code)));
    const [x, z] = [pushes("right") - pushes("left"), pushes("down") - pushes("up")];
    const length = Math.hypot(x, z) || 1;
    return { x: x / length, z: z / length };
  }

  takeButtons(): number {
    const buttons = [...this.held].reduce((sum, code) => sum | (BUTTONS[code] ?? 0), this.tapped);
    this.tapped = 0;
    return buttons;
  }

  release(): void {
    this.released.abort();
  }

  private press(code: string): void {
    this.held.add(code);
    this.tapped |= BUTTONS[code] ?? 0;
  }

  /** Whether a key belongs to the element that has the focus, or to the browser. */
  private isForPage({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const focused = target as Element;
    if (ctrlKey || metaKey || altKey) return true;
    if (focused.closest("dialog, select, input:not([type=checkbox])")) return true;
    const presses = key === " " ? "button, input" : key === "Enter" && "button, a";
    return presses && focused.matches(presses) && !this.clicked?.contains(focused);
  }

  private keyDown(event: KeyboardEvent): void {
    if (event.code === "Tab") this.clicked = null;
    if (!this.canvas.isConnected || this.isForPage(event)) return;
    if (event.key === "Enter") {
      event.preventDefault();
      this.held.clear();
      return this.partyKeys.chat();
    }
    if (!this.canvas.offsetParent) return; // The waiting room is shown instead.
    if (event.code === "KeyF" && !event.repeat) this.partyKeys.ping();
    if (/^Digit[1-9]$/.test(event.code)) this.slot = Number(event.code.slice(-1)) - 1;
    if (!GAME_KEYS.has(event.code)) return;
    event.preventDefault();
    this.press(event.code);
  }
}
