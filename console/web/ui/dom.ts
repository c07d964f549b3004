// Elements are made only here, and only from text: nothing in the console parses HTML.
import { patch } from "./patch";

export type Child = Node | string | false | undefined;

export interface Attributes {
  text?: string;
  [name: string]: string | undefined;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { text, ...attributes }: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, text, ...children);
  return element;
}

export function fill(parent: HTMLElement, ...children: Child[]): void {
  parent.replaceChildren(...nodesOf(children));
}

/** Like `fill`, but elements that `parent` has already are changed in place, and the new ones thrown away. */
export function update(parent: HTMLElement, ...children: Child[]): void {
  patch(parent, nodesOf(children));
}

function nodesOf(children: Child[]): Node[] {
  return children.flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));
}

const contents = new WeakMap<HTMLElement, string>();

/** Updates `parent` only if `state` has changed, so that it can be called for every frame. */
export function refill(parent: HTMLElement, state: unknown, children: () => Child[]): void {
  const key = JSON.stringify(state);
  if (contents.get(parent) === key) return;
  contents.set(parent, key);
  update(parent, ...children());
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function button(
  attributes: Attributes,
  click: (event: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.onclick = click;
  return element;
}

export function checkbox(
  id: string,
  label: string,
  checked: boolean,
  change: (on: boolean) => void,
): HTMLElement {
  const box = el("input", { type: "checkbox", id });
  box.checked = checked;
  box.onchange = ({ target }) => change((target as HTMLInputElement).checked);
  return el("label", { class: "check" }, box, label);
}

/** One of a group of choices, as a card. With no `choose`, it is shown but cannot be chosen. */
export function radioCard(
  group: string,
  value: string,
  checked: boolean,
  choose: (() => void) | undefined,
  ...children: Child[]
): HTMLElement {
  const radio = el("input", { type: "radio", name: group, value });
  [radio.checked, radio.disabled, radio.onchange] = [checked, !choose, choose ?? null];
  return el("label", { class: "choice", "data-key": value }, radio, el("div", {}, ...children));
}

/** Each option is a value and its text. */
export function dropDown(
  attributes: Attributes,
  options: [string, string][],
  chosen: string,
  change: (value: string) => void,
): HTMLSelectElement {
  const items = options.map(([value, text]) => el("option", { value, text, "data-key": value }));
  const select = el("select", attributes, ...items);
  select.value = chosen;
  select.onchange = ({ target }) => change((target as HTMLSelectElement).value);
  return select;
}

export function tag(text: string, tone = ""): HTMLElement {
  return el("span", { class: `tag ${tone}`, text });
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el("section", { "data-key": title }, el("h2", { text: title }), ...children);
}

export function note(...children: Child[]): HTMLElement {
  return el("p", { class: "note" }, ...children);
}

export function facts(rows: [Child, Child][]): HTMLElement {
  return el("dl", {}, ...rows.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

/** The style sheet draws bars and rings as full as this says, from 0 to 1. */
export function setShare(element: HTMLElement, share: number): HTMLElement {
  element.style.setProperty("--share", share.toFixed(3));
  return element;
}
