import type { StageInfo } from "generated/api";
import { getCollisionMesh, getStageInfo } from "../api/session";
import { CONTROLLER_VERSION, IndexedMesh, type Triangle, trianglesOf } from "../controller";
import { showError } from "../ui/alerts";
import { ControllerMovement } from "./movement";

const MAX_KEPT_MESHES = 6;

/** By hash, for as long as the page lives. The most recently used last. */
const meshes = new Map<string, Promise<IndexedMesh>>();

async function download(ticket: string, { hash, parts }: StageInfo["mesh"]): Promise<IndexedMesh> {
  const triangles: Triangle[][] = [];
  for (let part = 0; part < parts; part++)
    triangles.push(trianglesOf((await getCollisionMesh({ ticket, hash, part })).corners));
  return new IndexedMesh(triangles.flat());
}

function meshOf(ticket: string, { mesh }: StageInfo): Promise<IndexedMesh> {
  const found = meshes.get(mesh.hash) ?? download(ticket, mesh);
  meshes.delete(mesh.hash);
  meshes.set(mesh.hash, found);
  for (const hash of meshes.keys()) if (meshes.size > MAX_KEPT_MESHES) meshes.delete(hash);
  found.catch(() => meshes.delete(mesh.hash));
  return found;
}

export interface StageRules {
  info?: StageInfo;
  /** Once the mesh has come, and only if this page knows the server's controller. */
  movement?: ControllerMovement;
}

/** What a player is told of each stage of a game with [movement], fetched a stage ahead. */
export class RulesOfStages {
  private readonly known = new Map<number, StageRules>();

  constructor(private readonly ticket: string) {}

  get(stage: number): StageRules {
    const rules = this.fetch(stage);
    if (rules.movement && stage + 1 < (rules.info?.stages ?? 0)) this.fetch(stage + 1);
    return rules;
  }

  private fetch(stage: number): StageRules {
    const rules = this.known.get(stage) ?? {};
    if (!this.known.has(stage)) this.fill(stage, rules).catch(showError);
    this.known.set(stage, rules);
    return rules;
  }

  private async fill(stage: number, rules: StageRules): Promise<void> {
    const info = await getStageInfo({ ticket: this.ticket, stage });
    if (info.movement?.controllerVersion === CONTROLLER_VERSION)
      rules.movement = new ControllerMovement(info.movement, await meshOf(this.ticket, info), info.ladders);
    rules.info = info; // With the mesh, so that the page shows stamina and prompts only once it predicts.
  }
}
