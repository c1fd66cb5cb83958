import { Bounds, EVERYWHERE } from './bounds.js';
import { AXES, apply, dot, rotate, scale, type Transform, type Vector, ZERO } from './vector.js';

export type ConvexKind = 'hull' | 'box' | 'cylinder' | 'cone' | 'half-space';

/** The plane of the points whose dot product with the outward `normal` is `offset`. */
export interface Face {
  readonly normal: Vector;
  readonly offset: number;
}

/** Faces whose normals have a greater dot product are parallel. */
export const PARALLEL = 0.9999;

/** Where `Convex.support` leaves its point, so that the inner loops allocate nothing. */
export const supportPoint = new Float64Array(3);

/** A convex core, grown by a radius. A capsule is the hull of two points, and a ball that of one. */
export class Convex {
  readonly bounds: Bounds;
  #faces: Face[] | undefined;

  constructor(
    readonly kind: ConvexKind,
    readonly radius: number,
    /** A hull's corners. Of any other kind, its centre. */
    readonly points: readonly Vector[],
    /** Of its flat faces, each standing for its opposite too. Of a box, a cylinder or a cone, its three axes. */
    readonly normals: readonly Vector[],
    /** Half extents along those axes. */
    readonly half: Vector = ZERO,
  ) {
    this.bounds = kind === 'half-space' ? EVERYWHERE : this.#measure();
  }

  static centered(kind: ConvexKind, half: Vector, radius = 0, center = ZERO): Convex {
    return new Convex(kind, radius, [center], AXES, half);
  }

  #measure(): Bounds {
    return new Bounds(
      -this.#extent(-1, 0, 0),
      -this.#extent(0, -1, 0),
      -this.#extent(0, 0, -1),
      this.#extent(1, 0, 0),
      this.#extent(0, 1, 0),
      this.#extent(0, 0, 1),
    );
  }

  transformed(transform: Transform): Convex {
    return new Convex(
      this.kind,
      this.radius,
      this.points.map((point) => apply(transform, point)),
      this.normals.map((normal) => rotate(normal, transform.rotation)),
      this.half,
    );
  }

  /** How far it reaches from the origin along a unit direction. */
  extent({ x, y, z }: Vector): number {
    return this.#extent(x, y, z);
  }

  #extent(x: number, y: number, z: number): number {
    this.support(x, y, z);
    const point = supportPoint;
    return (point[0] as number) * x + (point[1] as number) * y + (point[2] as number) * z + this.radius;
  }

  /** Of a sharp box or a solid hull. Any other shape has none. */
  get faces(): readonly Face[] {
    this.#faces ??= this.#listFaces();
    return this.#faces;
  }

  #listFaces(): Face[] {
    const isSolidHull = this.kind === 'hull' && this.points.length > 3;
    if (this.radius > 0 || (this.kind !== 'box' && !isSolidHull)) return [];
    const normals = isSolidHull
      ? this.normals
      : [...this.normals, ...this.normals.map((axis) => scale(axis, -1))];
    const faces: Face[] = [];
    for (const normal of normals)
      if (!faces.some((face) => dot(face.normal, normal) > PARALLEL))
        faces.push({ normal, offset: this.extent(normal) });
    return faces;
  }

  /** Whether a contact's normal is that of a flat face, and so not of an edge or a curve. */
  hasFace(normal: Vector): boolean {
    if (this.kind === 'cylinder' || this.kind === 'cone') return false;
    for (const face of this.normals) if (Math.abs(dot(face, normal)) > 1 - 1e-9) return true;
    return false;
  }

  /** Finds the core's farthest point in a direction. */
  support(x: number, y: number, z: number): void {
    const { kind, points, normals, half } = this;
    let point = points[0] as Vector;
    if (kind === 'hull') {
      let farthest = -Infinity;
      for (const each of points) {
        const reach = each.x * x + each.y * y + each.z * z;
        if (reach <= farthest) continue;
        farthest = reach;
        point = each;
      }
      supportPoint[0] = point.x;
      supportPoint[1] = point.y;
      supportPoint[2] = point.z;
      return;
    }
    const u = normals[0] as Vector;
    const v = normals[1] as Vector;
    const w = normals[2] as Vector;
    const alongU = u.x * x + u.y * y + u.z * z;
    const alongV = v.x * x + v.y * y + v.z * z;
    const alongW = w.x * x + w.y * y + w.z * z;
    let a = alongU < 0 ? -half.x : half.x;
    let b = alongV < 0 ? -half.y : half.y;
    let c = alongW < 0 ? -half.z : half.z;
    if (kind !== 'box') {
      const across = Math.sqrt(alongU * alongU + alongW * alongW);
      const isApex = kind === 'cone' && 2 * half.y * alongV > half.x * across;
      const toRim = isApex || across === 0 ? 0 : half.x / across;
      a = alongU * toRim;
      c = alongW * toRim;
      if (kind === 'cone') b = isApex ? half.y : -half.y;
    }
    supportPoint[0] = point.x + u.x * a + v.x * b + w.x * c;
    supportPoint[1] = point.y + u.y * a + v.y * b + w.y * c;
    supportPoint[2] = point.z + u.z * a + v.z * b + w.z * c;
  }
}
