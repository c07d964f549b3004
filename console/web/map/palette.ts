// The colours of what is drawn on a canvas. Those of the page are in style.css.
export const COLOUR = {
  ink: "#0b0f17",
  text: "#e6ebf4",
  faint: "#8b97ad",
  crew: "#4fd8c0",
  player: "#6cb2ff",
  advance: "#c9a2ff",
  engage: "#ff6b6b",
  grace: "#ffc857",
  objective: "#7ee08a",
  loot: "#c8955c",
} as const;
