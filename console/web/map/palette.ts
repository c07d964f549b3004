// The colours of what is drawn on a canvas. Those of the page are in style.css.
const AMBER = "#ffc857";

export const COLOUR = {
  ink: "#0b0f17",
  text: "#e6ebf4",
  faint: "#8b97ad",
  crew: "#4fd8c0",
  player: "#6cb2ff",
  advance: "#c9a2ff",
  engage: "#ff6b6b",
  cover_grace: AMBER,
  amber: AMBER,
  objective: "#7ee08a",
  loot: "#c8955c",
  door: "#e8a15c",
  locked: "#e0525f",
  link: "#9ad7f5",
  ping: "#ff8fd8",
} as const;
