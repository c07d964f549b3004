import type { Mesh, Point, Triangle } from "./types";

const LEAF_TRIANGLES = 16;

/** The triangles of one CollisionMeshPart. */
export function trianglesOf(corners: readonly number[]): Triangle[] {
  let [x, y, z, read] = [0, 0, 0, 0];
  const next = (): number => corners[read++] ?? 0;
  const corner = (): Point => ({ x: (x += next()), y: (y += next()), z: (z += next()) });
  return Array.from({ length: Math.floor(corners.length / 9) }, () => [corner(), corner(), corner()]);
}

/** A box around some triangles, with either those or two smaller boxes. */
interface Node {
  min: Point;
  max: Point;
  triangles: Triangle[];
  halves?: [Node, Node];
}

function nodeAround(triangles: Triangle[]): Node {
  const min = { x: Infinity, y: Infinity, z: Infinity };
  const max = { x: -Infinity, y: -Infinity, z: -Infinity };
  for (const [a, b, c] of triangles) {
    min.x = Math.min(min.x, a.x, b.x, c.x);
    min.y = Math.min(min.y, a.y, b.y, c.y);
    min.z = Math.min(min.z, a.z, b.z, c.z);
    max.x = Math.max(max.x, a.x, b.x, c.x);
    max.y = Math.max(max.y, a.y, b.y, c.y);
    max.z = Math.max(max.z, a.z, b.z, c.z);
  }
  return { min, max, triangles };
}

/** At the median of its longest side, so that the tree is shallow whatever the mesh. */
function split(node: Node): void {
  const [x, y, z] = [node.max.x - node.min.x, node.max.y - node.min.y, node.max.z - node.min.z];
  const axis = x >= y && x >= z ? "x" : z >= y ? "z" : "y";
  const middles = Float64Array.from(node.triangles, ([a, b, c]) => a[axis] + b[axis] + c[axis]);
  const half = middles.length >> 1;
  const median = middles.slice().sort()[half] as number;
  const where = (test: (middle: number) => boolean): Triangle[] =>
    node.triangles.filter((_, i) => test(middles[i] as number));
  const ordered = where((middle) => middle < median).concat(
    where((middle) => middle === median),
    where((middle) => middle > median),
  );
  node.halves = [nodeAround(ordered.slice(0, half)), nodeAround(ordered.slice(half))];
  node.triangles = [];
}

/** A tree of boxes. Each is split when it is first asked about, so only what is visited costs time. */
export class IndexedMesh implements Mesh {
  private readonly root: Node;

  constructor(triangles: Triangle[]) {
    this.root = nodeAround(triangles);
  }

  trianglesIn(min: Point, max: Point): Triangle[] {
    const found: Triangle[] = [];
    const visit = (node: Node): void => {
      if (node.min.x > max.x || node.min.y > max.y || node.min.z > max.z) return;
      if (node.max.x < min.x || node.max.y < min.y || node.max.z < min.z) return;
      if (node.triangles.length > LEAF_TRIANGLES) split(node);
      found.push(...node.triangles);
      node.halves?.forEach(visit);
    };
    visit(this.root);
    return found;
  }
}
