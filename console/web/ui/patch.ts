// Updates elements in place, so that focus, and a click or a key press that has begun, outlive the update.

/** Marks a button whose call is under way. That is the element's own state, which no update takes away. */
export const BUSY = "aria-disabled";

/** Elements that stand for different things must differ in their `id` or `data-key`. */
function identity(node: Node): string {
  return node instanceof HTMLElement ? `${node.nodeName} ${node.id} ${node.dataset.key}` : node.nodeName;
}

function patchElement(old: HTMLElement, fresh: HTMLElement): void {
  for (const name of old.getAttributeNames()) {
    if (name !== BUSY && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    // The content security policy forbids setting a style as an attribute.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  [old.onclick, old.onchange] = [fresh.onclick, fresh.onchange];
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) old.checked = fresh.checked;
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  patchChildren(old, [...fresh.childNodes]);
  if (old instanceof HTMLSelectElement && old.value !== chosen) old.value = chosen;
}

function patchChildren(parent: HTMLElement, wanted: Node[]): void {
  const spare = [...parent.childNodes];
  const children = wanted.map((fresh) => {
    const index = spare.findIndex((node) => identity(node) === identity(fresh));
    const [old] = index < 0 ? [] : spare.splice(index, 1);
    if (old instanceof HTMLElement && fresh instanceof HTMLElement) patchElement(old, fresh);
    else if (old) old.nodeValue = fresh.nodeValue;
    return old ?? fresh;
  });
  for (const node of spare) node.remove();
  children.forEach((child, i) => {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
  });
}

/** Makes the children of `parent` look and act like `wanted`, keeping those that it has already. */
export function patch(parent: HTMLElement, wanted: Node[]): void {
  const focused = parent.querySelector<HTMLElement>(":focus");
  patchChildren(parent, wanted);
  // An element loses focus when it is moved among its siblings.
  if (focused?.isConnected) focused.focus({ preventScroll: true });
}
