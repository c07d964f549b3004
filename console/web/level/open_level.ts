import type { OpenedLevel, OpenLevelRequest_Settings } from "generated/api";
import { Call, type Sent } from "../api/call";
import { partsOf } from "../api/parts";
import { unreachable } from "../api/retry";
import type { ReadFile } from "./level_files";

export type LevelSettings = Sent<OpenLevelRequest_Settings>;

/** Uploads a level, and waits for as long as it bakes. */
export function openLevel(files: ReadFile[], settings: LevelSettings): Promise<OpenedLevel> {
  const [first = { settings }, ...rest] = [
    ...files.flatMap(({ name, bytes }) => [{ name }, ...partsOf(bytes)]),
    { settings },
  ];
  return new Promise((resolve, reject) => {
    const call = new Call("ConsoleService/OpenLevel", first, {
      message: resolve,
      end: (error) => reject(error ?? unreachable()),
    });
    for (const request of rest) call.send(request);
  });
}

/** One stage on that level. With no pack it never ends, and can be walked through. */
export function setupFor(level: string, pack: string): string {
  const packs = pack ? `packs = [{ pack = ${JSON.stringify(pack)}, orders = "hunt" }]` : "";
  return `[[stages]]\nlevel = "${level}"\ngoal = "${pack ? "cleared" : "none"}"\n${packs}\n`;
}
