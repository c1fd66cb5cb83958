// The geometry of seams: whether a contact is with a face that a neighbouring piece covers.
import { Bounds } from '../geometry/bounds.js';
import { type Convex, type Face, PARALLEL } from '../geometry/convex.js';
import type { Pieces } from '../geometry/pieces.js';
import {
  apply,
  cross,
  dot,
  flatten,
  inverse,
  minus,
  multiply,
  plus,
  rotate,
  scale,
  type Transform,
  unit,
  type Vector,
  vector,
  ZERO,
} from '../geometry/vector.js';

/** The least share of a normal that counts as leaning over a face. */
const LEANING = 1e-3;
/** How far a neighbour must rise above a contact's plane to hide the contact, as a share of the flush distance. */
const RISING = 0.02;

/** A collider's shape, where it is now. */
export interface Tile {
  readonly pieces: Pieces;
  readonly pose: Transform;
}

/** One convex piece of a tile, in that tile's frame. */
interface Block {
  readonly convex: Convex;
  readonly pose: Transform;
}

export const toLocal = ({ position, rotation }: Transform, point: Vector) =>
  rotate(minus(point, position), inverse(rotation));

const heightOver = ({ normal, offset }: Face, point: Vector) => dot(normal, point) - offset;

const contains = ({ faces }: Convex, point: Vector, margin: number) =>
  faces.length > 0 && faces.every((face) => heightOver(face, point) <= margin);

/** The pieces of a tile that hold a point of its own frame, to within `margin`. */
function piecesAt({ pieces }: Tile, point: Vector, margin: number): Convex[] {
  const near = pieces.whole
    ? [pieces.whole]
    : pieces.search(Bounds.around(point, vector(margin, margin, margin))).map(pieces.piece);
  return near.filter((convex) => contains(convex, point, margin));
}

function blockAt(tiles: readonly Tile[], point: Vector): Block | undefined {
  for (const tile of tiles) {
    const [convex] = piecesAt(tile, toLocal(tile.pose, point), 0);
    if (convex) return { convex, pose: tile.pose };
  }
  return undefined;
}

/** How far a block reaches above the plane through `point`. */
function riseOver({ convex, pose }: Block, point: Vector, normal: Vector): number {
  return convex.extent(rotate(normal, inverse(pose.rotation))) + dot(minus(pose.position, point), normal);
}

/** The part of a normal that the open faces at a corner or an edge do not account for. */
function leanOf(normal: Vector, [first, second, third]: readonly Face[]): Vector {
  if (!first) return normal;
  if (!second) return flatten(normal, first.normal);
  const edge = (!third && unit(cross(first.normal, second.normal))) || ZERO;
  return scale(edge, dot(normal, edge));
}

/** Whether a face of one tile lies in the plane of a face of the other, and looks the same way. Compounds may always. */
export function sharePlane(tile: Tile, other: Tile, flush: number): boolean {
  const own = tile.pieces.whole;
  const theirs = other.pieces.whole;
  if (!own || !theirs) return true;
  const turn = multiply(inverse(tile.pose.rotation), other.pose.rotation);
  const origin = toLocal(tile.pose, other.pose.position);
  return theirs.faces.some(({ normal, offset }) => {
    const turned = rotate(normal, turn);
    const point = plus(origin, turned, offset);
    return own.faces.some(
      (face) => dot(face.normal, turned) > PARALLEL && Math.abs(heightOver(face, point)) < flush,
    );
  });
}

/** Whether the normal at a point of the tile leans over a face that a neighbour covers there. Both are in the world. */
export function isBuried(
  tile: Tile,
  neighbours: readonly Tile[],
  flush: number,
  at: Vector,
  out: Vector,
): boolean {
  const point = toLocal(tile.pose, at);
  const normal = rotate(out, inverse(tile.pose.rotation));
  const { whole } = tile.pieces;
  return (whole ? [whole] : piecesAt(tile, point, flush)).some((convex) => {
    const faces = convex.faces.filter((face) => heightOver(face, point) > -flush);
    // On the inside of a face, a contact is real or deep.
    if (faces.length < 2) return false;
    let inside = point;
    for (const face of faces)
      inside = plus(inside, face.normal, -Math.max(0, heightOver(face, inside) + flush));

    const coverOf = (face: Face) =>
      blockAt(neighbours, apply(tile.pose, plus(inside, face.normal, flush - heightOver(face, inside))));
    // Most contacts are square on an open face.
    if (faces.some((face) => dot(face.normal, normal) > 1 - (LEANING * LEANING) / 2 && !coverOf(face)))
      return false;
    const covers = faces.map(coverOf);
    const lean = leanOf(
      normal,
      faces.filter((_, index) => !covers[index]),
    );
    return faces.some((face, index) => {
      const cover = covers[index];
      // A neighbour that falls away, as at the crest of a ramp, leaves the edge exposed.
      return cover && dot(lean, face.normal) >= LEANING && riseOver(cover, at, out) > RISING * flush;
    });
  });
}
