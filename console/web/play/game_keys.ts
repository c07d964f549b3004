// The keys of the buttons that a game declares.
import type { Welcome } from "generated/api";
import { labelOf } from "../session/declared";

/** Presses that wait for their tick. More would go on being sent long after the player has stopped. */
const MAX_WAITING_PRESSES = 3;

/** The 24 keys that the console has no use for, nearest to the left hand first. */
const SPARE_LETTERS = "GTVBZHYNJUMKILOP0";
const SPARE_SIGNS = {
  Comma: ",",
  Period: ".",
  Slash: "/",
  Semicolon: ";",
  Quote: "'",
  Minus: "-",
  Equal: "=",
};

interface Key {
  /** As in a KeyboardEvent. */
  code: string;
  cap: string;
}

export interface Binding extends Key {
  bit: number;
  label: string;
}

function keyOf(letter: string): Key {
  const cap = letter.toUpperCase();
  return { cap, code: (/\d/.test(cap) ? "Digit" : "Key") + cap };
}

/** Each gets the key that it asks for, or a spare one if the console or an earlier button has that. */
export function bindButtons({ game, weapons }: Welcome): Binding[] {
  const digits = [..."123456789"].slice(weapons.length);
  const free = [
    ...[...SPARE_LETTERS].map(keyOf),
    ...Object.entries(SPARE_SIGNS).map(([code, cap]) => ({ code, cap })),
    ...digits.map(keyOf),
  ];
  const take = (index: number): Key | undefined => (index < 0 ? undefined : free.splice(index, 1)[0]);
  const buttons = game?.buttons ?? [];
  const asked = buttons.map(({ key }) => take(free.findIndex(({ cap }) => cap === key.toUpperCase())));
  return buttons.flatMap((button, i) => {
    const key = asked[i] ?? take(0);
    return key ? [{ ...key, bit: button.bit, label: labelOf(button) }] : [];
  });
}

/** Turns key presses into `PlayerInput.game_buttons`, so that the game sees each press and each release. */
export class GameKeys {
  bindings: Binding[] = [];
  private readonly waiting = new Map<string, number>();
  private sent = 0;

  binds(code: string): boolean {
    return this.bindings.some((binding) => binding.code === code);
  }

  press(code: string): void {
    this.waiting.set(code, Math.min((this.waiting.get(code) ?? 0) + 1, MAX_WAITING_PRESSES));
  }

  /** For one tick. A press counts however short it was, and a tick with the button up comes before it. */
  take(held: ReadonlySet<string>): number {
    const down = this.bindings.filter(({ code, bit }) => {
      const presses = this.waiting.get(code) ?? 0;
      if (presses === 0) return held.has(code);
      if (this.sent & bit) return false;
      this.waiting.set(code, presses - 1);
      return true;
    });
    return (this.sent = down.reduce((sum, { bit }) => sum | bit, 0));
  }
}
