// Boxes that lie flush, such as floor tiles, make one surface. Rapier sees each alone, so bodies trip on the buried faces.
import { Table } from '../../data/table.js';
import type { Rapier } from '../../world/world.js';
import { AXIS_NAMES, inverse, minus, plus, rotate, ZERO } from '../geometry/vector.js';
import type { Box, ContactTest } from '../rapier/hooks.js';
import { indexOfHandle } from '../rapier/internals.js';
import { listed } from '../rapier/wrap.js';
import type { CorrectedWorld } from './corrections.js';

/** Gaps and steps under this, in length units, count as flush. */
const FLUSH = 0.005;
/** A body that is this deep in a buried face keeps the contact, as it may have no other to push it out. */
const DEEP = 0.05;
/** The least share of a normal that counts as leaning over a face. */
const LEANING = 1e-3;
/** `ActiveHooks::MODIFY_SOLVER_CONTACTS`, which Rapier's JavaScript leaves out. */
const MODIFY_CONTACTS = 0b100;

const toLocal = (box: Box, point: Rapier.Vector) => rotate(minus(point, box.position), inverse(box.rotation));

function contains(box: Box, point: Rapier.Vector): boolean {
  const { x, y, z } = toLocal(box, point);
  return Math.abs(x) <= box.half.x && Math.abs(y) <= box.half.y && Math.abs(z) <= box.half.z;
}

/** Whether a face of one box lies in the plane of a face of the other, and looks the same way. */
function sharePlane(box: Box, other: Box, flush: number): boolean {
  const centre = toLocal(box, other.position);
  return AXIS_NAMES.some((otherAxis) => {
    const normal = rotate(rotate({ ...ZERO, [otherAxis]: 1 }, other.rotation), inverse(box.rotation));
    return AXIS_NAMES.some(
      (axis) =>
        Math.abs(normal[axis]) > 0.9999 &&
        Math.abs(Math.abs(centre[axis]) - Math.abs(box.half[axis] - other.half[otherAxis])) < flush,
    );
  });
}

/** Whether the normal at a point of the box leans over a face that a neighbour covers there. */
function isBuried(box: Box, neighbours: () => Box[], flush: number, at: Rapier.Vector, out: Rapier.Vector) {
  const point = toLocal(box, at);
  // On the inside of a face, a contact is real or deep.
  if (AXIS_NAMES.filter((axis) => Math.abs(point[axis]) > box.half[axis] - flush).length < 2) return false;
  const normal = rotate(out, inverse(box.rotation));
  const within = (axis: (typeof AXIS_NAMES)[number]) =>
    Math.sign(point[axis]) * Math.min(Math.abs(point[axis]), Math.max(0, box.half[axis] - flush));
  const inside = { x: within('x'), y: within('y'), z: within('z') };
  return AXIS_NAMES.some((axis) => {
    if (Math.abs(normal[axis]) < LEANING || normal[axis] * point[axis] < 0) return false;
    if (Math.abs(point[axis]) <= box.half[axis] - flush) return false;
    const beyond = { ...inside, [axis]: Math.sign(normal[axis]) * (box.half[axis] + flush) };
    const probe = plus(box.position, rotate(beyond, box.rotation));
    return neighbours().some((neighbour) => contains(neighbour, probe));
  });
}

export class Seams {
  /** By collider index: the indices of the boxes that lie flush with it. */
  readonly neighbours = new Table<readonly number[]>();
  readonly #changed = new Set<Rapier.Collider>();
  #flush = FLUSH;

  constructor(readonly physics: CorrectedWorld) {}

  noteChange(collider: Rapier.Collider): void {
    if (this.neighbours.get(indexOfHandle(collider.handle)) || !collider.parent()?.isDynamic())
      this.#changed.add(collider);
  }

  forget(): void {
    if (this.#changed.size > 0) this.#changed.clear();
  }

  /** Rapier is about to give the collider's index to another. */
  unlink(handle: number): void {
    const index = indexOfHandle(handle);
    const neighbours = this.neighbours.get(index);
    if (!neighbours) return;
    this.neighbours.set(index, undefined);
    for (const other of neighbours) {
      const rest = this.neighbours.get(other)?.filter((each) => each !== index);
      this.neighbours.set(other, rest?.length ? rest : undefined);
    }
  }

  beforeStep(): void {
    this.#flush = FLUSH * this.physics.world.integrationParameters.raw.lengthUnit;
    if (this.#changed.size === 0) return;
    const changed = [...this.#changed].filter((collider) => this.physics.holds(collider));
    for (const collider of changed) this.unlink(collider.handle);
    for (const collider of changed) if (this.#isTile(collider)) this.#findNeighbours(collider);
    this.forget();
  }

  #isTile(collider: Rapier.Collider): boolean {
    const { rapier, corrections } = this.physics;
    return (
      collider.shapeType() === rapier.ShapeType.Cuboid &&
      !collider.isSensor() &&
      !collider.parent()?.isDynamic() &&
      (collider.activeHooks() & rapier.ActiveHooks.FILTER_CONTACT_PAIRS) === 0 &&
      corrections.searchTree.isEnabled(collider)
    );
  }

  #findNeighbours(tile: Rapier.Collider): void {
    const { world, instance, reader, corrections } = this.physics;
    const isFixed = (collider: Rapier.Collider) => collider.parent()?.isFixed() ?? true;
    if (!isFixed(tile) && tile.parent()?.numColliders() === 1) return;
    corrections.searchTree.update();
    const { center, half } = instance.hooks.boundsOf(reader.collider(indexOfHandle(tile.handle)));
    const near = listed<Rapier.Collider>((visit) =>
      world.collidersWithAabbIntersectingAabb(center, half, visit),
    );
    const boxOf = ({ handle }: Rapier.Collider) => this.#box(indexOfHandle(handle));
    for (const other of near) {
      if (other === tile || !(other.parent() === tile.parent() || (isFixed(tile) && isFixed(other))))
        continue;
      // Whatever one of them stops, the other must stop too.
      const sameGroups =
        other.collisionGroups() === tile.collisionGroups() && other.solverGroups() === tile.solverGroups();
      if (!sameGroups || !this.#isTile(other) || !sharePlane(boxOf(tile), boxOf(other), this.#flush))
        continue;
      this.#link(tile, other);
      this.#link(other, tile);
    }
  }

  #link({ handle }: Rapier.Collider, other: Rapier.Collider): void {
    const { raw } = this.physics.world.colliders;
    const known = this.neighbours.get(indexOfHandle(handle)) ?? [];
    if (known.length === 0) raw.coSetActiveHooks(handle, raw.coActiveHooks(handle) | MODIFY_CONTACTS);
    const added = indexOfHandle(other.handle);
    if (!known.includes(added)) this.neighbours.set(indexOfHandle(handle), [...known, added]);
  }

  #box(index: number): Box {
    return this.physics.instance.hooks.boxOf(this.physics.reader.collider(index));
  }

  /** Runs inside the step. */
  contactTestFor(index: number): ContactTest | undefined {
    const indices = this.neighbours.get(index);
    if (!indices) return undefined;
    const box = this.#box(index);
    const neighbours = () => indices.map((other) => this.#box(other));
    const flush = this.#flush;
    return (point, normal, distance) =>
      distance > (-DEEP / FLUSH) * flush && isBuried(box, neighbours, flush, point, normal);
  }
}
