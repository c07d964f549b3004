import { Kept } from "../ui/kept";

/** Where every browser starts, so it cannot tell one player from another. */
export const FIRST_HIDEOUT = "console";

/** A player's id is that of its hideout. An empty name stands for the id. */
export interface Identity {
  playerId: string;
  name: string;
}

/** Who this browser last played as. It outlives the tab, so that a page that crashed can find its seat. */
export const lastPlayer = new Kept<Identity>("packraid.player", localStorage);
