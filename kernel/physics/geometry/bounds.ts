import { AXES, apply, dot, rotate, type Transform, type Vector, vector } from './vector.js';

/** An axis-aligned box. */
export class Bounds {
  constructor(
    readonly minX: number,
    readonly minY: number,
    readonly minZ: number,
    readonly maxX: number,
    readonly maxY: number,
    readonly maxZ: number,
  ) {}

  static around({ x, y, z }: Vector, half: Vector): Bounds {
    return new Bounds(x - half.x, y - half.y, z - half.z, x + half.x, y + half.y, z + half.z);
  }

  get center(): Vector {
    return vector((this.minX + this.maxX) / 2, (this.minY + this.maxY) / 2, (this.minZ + this.maxZ) / 2);
  }

  get half(): Vector {
    return vector((this.maxX - this.minX) / 2, (this.maxY - this.minY) / 2, (this.maxZ - this.minZ) / 2);
  }

  intersects(other: Bounds): boolean {
    return (
      this.minX <= other.maxX &&
      this.maxX >= other.minX &&
      this.minZ <= other.maxZ &&
      this.maxZ >= other.minZ &&
      this.minY <= other.maxY &&
      this.maxY >= other.minY
    );
  }

  contains(other: Bounds): boolean {
    return (
      this.minX <= other.minX &&
      this.maxX >= other.maxX &&
      this.minY <= other.minY &&
      this.maxY >= other.maxY &&
      this.minZ <= other.minZ &&
      this.maxZ >= other.maxZ
    );
  }

  union(other: Bounds): Bounds {
    return new Bounds(
      Math.min(this.minX, other.minX),
      Math.min(this.minY, other.minY),
      Math.min(this.minZ, other.minZ),
      Math.max(this.maxX, other.maxX),
      Math.max(this.maxY, other.maxY),
      Math.max(this.maxZ, other.maxZ),
    );
  }

  grown(x: number, y = x, z = x): Bounds {
    return new Bounds(
      this.minX - x,
      this.minY - y,
      this.minZ - z,
      this.maxX + x,
      this.maxY + y,
      this.maxZ + z,
    );
  }

  /** All that this box, shifted by `from`, comes within `margin` of as it moves. */
  swept(from: Vector, motion: Vector, margin: number): Bounds {
    return new Bounds(
      this.minX + from.x + Math.min(motion.x, 0) - margin,
      this.minY + from.y + Math.min(motion.y, 0) - margin,
      this.minZ + from.z + Math.min(motion.z, 0) - margin,
      this.maxX + from.x + Math.max(motion.x, 0) + margin,
      this.maxY + from.y + Math.max(motion.y, 0) + margin,
      this.maxZ + from.z + Math.max(motion.z, 0) + margin,
    );
  }

  transformed(transform: Transform): Bounds {
    const { half } = this;
    const [x, y, z] = AXES.map((axis) => rotate(axis, transform.rotation)) as [Vector, Vector, Vector];
    const reach = (a: number, b: number, c: number) =>
      dot(half, vector(Math.abs(a), Math.abs(b), Math.abs(c)));
    return Bounds.around(
      apply(transform, this.center),
      vector(reach(x.x, y.x, z.x), reach(x.y, y.y, z.y), reach(x.z, y.z, z.z)),
    );
  }
}

/** Large enough for a half-space, and finite, so that it can be transformed. */
export const EVERYWHERE = new Bounds(-1e18, -1e18, -1e18, 1e18, 1e18, 1e18);
/** Holds nothing, so its union with a box is that box. */
export const NOWHERE = new Bounds(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
