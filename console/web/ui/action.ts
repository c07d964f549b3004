import { showError } from "./alerts";
import { button, type Attributes } from "./dom";
import { BUSY } from "./patch";

/**
 * A button that does something once: it cannot be pressed again until that is over, and it shows any error.
 * It ignores the second half of a double click, by when another button may have come under the pointer.
 */
export function actionButton(attributes: Attributes, act: () => Promise<unknown> | void): HTMLButtonElement {
  return button(attributes, async ({ currentTarget, detail: clicks }) => {
    const pressed = currentTarget as HTMLElement;
    if (clicks > 1 || pressed.hasAttribute(BUSY)) return;
    pressed.setAttribute(BUSY, "true"); // Disabling it would take its focus.
    try {
      await act();
    } catch (error) {
      showError(error);
    } finally {
      pressed.removeAttribute(BUSY);
    }
  });
}
