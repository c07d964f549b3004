export { fits, step } from "./controller";
export { IndexedMesh, trianglesOf } from "./mesh";
export * from "./types";
