export type ViewName = "city" | "play" | "watch" | "replay" | "level";

/** One tab of the console. */
export interface View {
  readonly title: string;
  readonly root: HTMLElement;
  show?(): void;
  hide?(): void;
  /** Called for each of the browser's frames while it is shown. */
  draw(nowMs: number): void;
}

export function goTo(name: ViewName): void {
  location.hash = name;
}
