import { type MovementRules, PlayerInput_Button } from "generated/api";
import type { Point } from "../map/geometry";
import { type Child, el, facts } from "../ui/dom";
import { type Binding, GameKeys } from "./game_keys";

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
/** In a game with [movement]. */
const MOVEMENT_BUTTONS: Record<string, number> = {
  ...BUTTONS,
  Space: PlayerInput_Button.JUMP,
  ShiftLeft: PlayerInput_Button.SPRINT,
  ShiftRight: PlayerInput_Button.SPRINT,
  KeyC: PlayerInput_Button.CROUCH,
  KeyX: PlayerInput_Button.DASH,
  RightMouse: PlayerInput_Button.DASH,
};
const RIGHT_BUTTON = 2;
const PLAY_KEYS = new Set([...Object.values(DIRECTIONS).flat(), ...Object.keys(MOVEMENT_BUTTONS)]);

/** It lists only the moves that the game has. */
export function describeControls(movement?: MovementRules, bindings: Binding[] = []): HTMLElement {
  const keys = (...names: string[]): Child => el("span", {}, ...names.map((text) => el("kbd", { text })));
  const moves: [number | undefined, Child, Child][] = [
    [movement?.jumpSpeed, keys("Space"), "Jump"],
    [movement?.sprintSpeed, keys("Shift"), "Hold to sprint"],
    [movement?.crouchHeight, keys("C"), "Hold to crouch, out of sight"],
    [movement?.dashSpeed, keys("X"), "Dash; so does the right button"],
  ];
  return facts([
    [keys("W", "A", "S", "D"), movement?.climbSpeed ? "Move; walk at a ladder to climb" : "Move"],
    ...moves.filter(([amount]) => amount).map(([, key, does]): [Child, Child] => [key, does]),
    [keys("Mouse"), "Aim; hold the button to fire"],
    ...bindings.map(({ cap, label }): [Child, Child] => [keys(cap), label]),
    [keys("E"), "Doors; hold to revive, loot or take the core"],
    [keys("Q", "R"), "Place cover, remove it"],
    [keys("1", "2", "3"), "Choose a weapon"],
    [keys("PgUp", "PgDn"), "See another storey; Home for yours"],
    [keys("F"), "Ping where you point"],
    [keys("Enter"), "Chat; Esc to stop typing"],
  ]);
}

function takesText(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("dialog, select, input:not([type=checkbox])") !== null;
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
  /** Whether the game has [movement]. In any other, Space fires. */
  hasMovement = false;
  readonly gameKeys = new GameKeys();
  private readonly held = new Set<string>();
  /** A press that is shorter than a tick still counts. */
  private tapped = 0;
  /** The control that was last clicked. Nobody asked for its focus, so Space and Enter stay the game's. */
  private clicked: Element | null = null;
  readonly released = new AbortController();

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
    // Pointer events tell only of the first button down and the last up.
    addEventListener("mouseup", ({ button }) => button === 0 && this.held.delete("Mouse"), { signal });
    addEventListener("blur", () => this.held.clear(), { signal });
    addEventListener("focusin", ({ target }) => takesText(target) && this.held.clear(), { signal });
    const dashes = ({ button }: MouseEvent): boolean => this.hasMovement && button === RIGHT_BUTTON;
    canvas.onpointerdown = (event) => dashes(event) || this.press("Mouse");
    canvas.onmousedown = (event) => (dashes(event) ? this.tap("RightMouse") : this.press("Mouse"));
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

  buttons(): number {
    return [...this.held].reduce((sum, code) => sum | this.buttonOf(code), this.tapped);
  }

  takeButtons(): number {
    const buttons = this.buttons();
    this.tapped = 0;
    return buttons;
  }

  takeGameButtons(): number {
    return this.gameKeys.take(this.held);
  }

  release(): void {
    this.released.abort();
  }

  private press(code: string): void {
    this.held.add(code);
    this.tap(code);
  }

  private tap(code: string): void {
    this.tapped |= this.buttonOf(code);
  }

  private buttonOf(code: string): number {
    return (this.hasMovement ? MOVEMENT_BUTTONS : BUTTONS)[code] ?? 0;
  }

  /** Whether a key belongs to the element that has the focus, or to the browser. */
  private isForPage({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const focused = target as Element;
    if (ctrlKey || metaKey || altKey || takesText(focused)) return true;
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
    const isBound = this.gameKeys.binds(event.code);
    if (!isBound && /^Digit[1-9]$/.test(event.code)) this.slot = Number(event.code.slice(-1)) - 1;
    if (!isBound && !PLAY_KEYS.has(event.code)) return;
    event.preventDefault();
    if (isBound && !event.repeat) this.gameKeys.press(event.code);
    this.press(event.code);
  }
}
