import { showError } from "./alerts";
import { button } from "./dom";

/** A button that makes a call. It cannot be pressed again until that is over, and it shows any error. */
export function actionButton(
  attributes: Record<string, string | undefined>,
  act: () => Promise<unknown>,
): HTMLButtonElement {
  const element = button(attributes, () => {
    element.disabled = true;
    act()
      .catch(showError)
      .finally(() => (element.disabled = false));
  });
  return element;
}
