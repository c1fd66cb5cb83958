// Cuboids and hulls that lie flush, such as floor tiles, make one surface. Rapier sees each alone, so bodies trip on the buried faces.
import { Table } from '../../data/table.js';
import type { Rapier } from '../../world/world.js';
import { type Pieces, piecesOf } from '../geometry/pieces.js';
import { compose, invert } from '../geometry/vector.js';
import type { ContactTest } from '../rapier/hooks.js';
import { indexOfHandle } from '../rapier/internals.js';
import { listed } from '../rapier/wrap.js';
import { isBuried, sharePlane, type Tile, toLocal } from './buried-faces.js';
import type { CorrectedWorld } from './corrections.js';

/** Gaps and steps under this, in length units, count as flush. */
const FLUSH = 0.005;
/** A body that is this deep in a buried face keeps the contact, as it may have no other to push it out. */
const DEEP = 0.05;

/** How far from a contact a neighbour can bury it, in flush distances. A sharp wedge needs several. */
const REACH = 10;
/** `ActiveHooks::MODIFY_SOLVER_CONTACTS`, which Rapier's JavaScript leaves out. */
const MODIFY_CONTACTS = 0b100;

/** A shape as plain data, which a checkpoint can hold. */
function plainCopy(shape: Rapier.Shape): Rapier.Shape {
  const { vertices, indices, shapes } = shape as Partial<Rapier.TriMesh> & Partial<Rapier.Compound>;
  const copy = { ...shape } as Rapier.Shape;
  if (vertices) Object.assign(copy, { vertices: [...vertices], indices: [...(indices ?? [])] });
  if (shapes) Object.assign(copy, { shapes: shapes.map(plainCopy) });
  return copy;
}

/** A tile that lies flush with another. Neither moves without the other, so its bounds in that one's frame hold. */
interface Neighbour {
  readonly index: number;
  readonly center: Rapier.Vector;
  readonly half: Rapier.Vector;
}

export class Seams {
  /** By collider index: the tiles that lie flush with it. A compound of cuboids is among its own. */
  readonly #neighbours = new Table<readonly Neighbour[]>();
  /** By the index of a collider with neighbours. Rapier cannot be asked for a shape during a step. */
  readonly #shapes = new Table<Rapier.Shape>();
  readonly tables = [this.#neighbours, this.#shapes];
  readonly #pieces = new WeakMap<Rapier.Shape, Pieces>();
  readonly #changed = new Set<Rapier.Collider>();
  #flush = FLUSH;

  constructor(readonly physics: CorrectedWorld) {}

  noteChange(collider: Rapier.Collider): void {
    if (this.#neighbours.get(indexOfHandle(collider.handle)) || !collider.parent()?.isDynamic())
      this.#changed.add(collider);
  }

  forget(): void {
    if (this.#changed.size > 0) this.#changed.clear();
  }

  /** Rapier is about to give the collider's index to another. */
  unlink(handle: number): void {
    const index = indexOfHandle(handle);
    const neighbours = this.#neighbours.get(index);
    if (!neighbours) return;
    this.#neighbours.set(index, undefined);
    this.#shapes.set(index, undefined);
    for (const { index: other } of neighbours) {
      const rest = this.#neighbours.get(other)?.filter((each) => each.index !== index);
      this.#neighbours.set(other, rest?.length ? rest : undefined);
      if (!rest?.length) this.#shapes.set(other, undefined);
    }
  }

  beforeStep(): void {
    this.#flush = FLUSH * this.physics.world.integrationParameters.raw.lengthUnit;
    if (this.#changed.size === 0) return;
    const changed = [...this.#changed].filter((collider) => this.physics.holds(collider));
    for (const collider of changed) this.unlink(collider.handle);
    const shapes = new Map<Rapier.Collider, Rapier.Shape>();
    for (const collider of changed) if (this.#isTile(collider)) this.#findNeighbours(collider, shapes);
    this.forget();
  }

  #isTile(collider: Rapier.Collider): boolean {
    const { rapier, corrections } = this.physics;
    const { Cuboid, ConvexPolyhedron, Compound } = rapier.ShapeType;
    return (
      [Cuboid, ConvexPolyhedron, Compound].includes(collider.shapeType()) &&
      !collider.isSensor() &&
      !collider.parent()?.isDynamic() &&
      (collider.activeHooks() & rapier.ActiveHooks.FILTER_CONTACT_PAIRS) === 0 &&
      corrections.searchTree.isEnabled(collider)
    );
  }

  /** `shapes` holds those that have been read in this tick. */
  #findNeighbours(tile: Rapier.Collider, shapes: Map<Rapier.Collider, Rapier.Shape>): void {
    const { rapier, world, instance, reader, corrections } = this.physics;
    const isFixed = (collider: Rapier.Collider) => collider.parent()?.isFixed() ?? true;
    const shapeOf = (collider: Rapier.Collider) => {
      const shape =
        shapes.get(collider) ?? this.#shapes.get(indexOfHandle(collider.handle)) ?? plainCopy(collider.shape);
      shapes.set(collider, shape);
      return shape;
    };
    const tileOf = (collider: Rapier.Collider) =>
      this.#tile(indexOfHandle(collider.handle), shapeOf(collider));
    // Rapier smooths the joins inside a compound, but not where one cuboid meets another.
    const parts =
      tile.shapeType() === rapier.ShapeType.Compound ? (shapeOf(tile) as Rapier.Compound).shapes : [];
    if (parts.some(({ type }) => type === rapier.ShapeType.Cuboid)) this.#link(tile, tile, shapeOf);
    if (!isFixed(tile) && tile.parent()?.numColliders() === 1) return;
    corrections.searchTree.update();
    const { center, half } = instance.hooks.boundsOf(reader.collider(indexOfHandle(tile.handle)));
    const near = listed<Rapier.Collider>((visit) =>
      world.collidersWithAabbIntersectingAabb(center, half, visit),
    );

    for (const other of near) {
      if (other === tile || !(other.parent() === tile.parent() || (isFixed(tile) && isFixed(other))))
        continue;
      // Whatever one of them stops, the other must stop too.
      const sameGroups =
        other.collisionGroups() === tile.collisionGroups() && other.solverGroups() === tile.solverGroups();
      if (!sameGroups || !this.#isTile(other) || !sharePlane(tileOf(tile), tileOf(other), this.#flush))
        continue;
      this.#link(tile, other, shapeOf);
      this.#link(other, tile, shapeOf);
    }
  }

  #link(
    tile: Rapier.Collider,
    other: Rapier.Collider,
    shapeOf: (collider: Rapier.Collider) => Rapier.Shape,
  ): void {
    const { world, reader } = this.physics;
    const { raw } = world.colliders;
    const own = indexOfHandle(tile.handle);
    const index = indexOfHandle(other.handle);
    const known = this.#neighbours.get(own) ?? [];
    if (known.some((each) => each.index === index)) return;
    if (known.length === 0)
      raw.coSetActiveHooks(tile.handle, raw.coActiveHooks(tile.handle) | MODIFY_CONTACTS);
    const { pieces, pose } = this.#tile(index, shapeOf(other));
    const placed = pieces.bounds.transformed(compose(invert(reader.colliderPose(own)), pose));
    const { center, half } = placed.grown(REACH * this.#flush);
    this.#shapes.set(own, shapeOf(tile));
    this.#neighbours.set(own, [...known, { index, center, half }]);
  }

  #tile(index: number, shape = this.#shapes.get(index) as Rapier.Shape): Tile {
    let pieces = this.#pieces.get(shape);
    if (!pieces) {
      pieces = piecesOf(this.physics.rapier, shape);
      this.#pieces.set(shape, pieces);
    }
    return { pieces, pose: this.physics.reader.colliderPose(index) };
  }

  /** Runs inside the step. */
  contactTestFor(index: number): ContactTest | undefined {
    const neighbours = this.#neighbours.get(index);
    if (!neighbours) return undefined;
    const pose = this.physics.reader.colliderPose(index);
    const flush = this.#flush;
    return (point, normal, distance) => {
      if (distance <= (-DEEP / FLUSH) * flush) return false;
      const { x, y, z } = toLocal(pose, point);
      const near = [];
      for (const neighbour of neighbours) {
        const { center, half } = neighbour;
        if (
          Math.abs(x - center.x) <= half.x &&
          Math.abs(y - center.y) <= half.y &&
          Math.abs(z - center.z) <= half.z
        )
          near.push(this.#tile(neighbour.index));
      }
      return near.length > 0 && isBuried(this.#tile(index), near, flush, point, normal);
    };
  }
}
