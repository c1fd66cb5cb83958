import {
  type BufferAttribute,
  BufferGeometry,
  Color,
  EdgesGeometry,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Quaternion,
  Vector3,
  WireframeGeometry,
} from 'three';
import type { ShapeAppearance, ShapeData } from '../../kernel/world/shapes.js';
import type { Entity } from '../../kernel/world/world.js';
import type { EntityView } from '../page/entity-view.js';
import type { Run } from '../page/run.js';
import { sceneOf } from '../three/bind-scene.js';
import { flatten, modelOf } from '../three/shapes.js';

const COLORS = {
  dynamic: 0x5dff8a,
  kinematic: 0x5dd5ff,
  fixed: 0xb9a8ff,
  sensor: 0xffe14d,
  selected: 0xff4fd8,
};
const RING_SEGMENTS = 24;
/** For a chosen entity that has no collider. */
const MARKER: ShapeAppearance = {
  shape: { type: 'Ball', radius: 0.5 },
  position: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  sensor: false,
};
const ONE = new Vector3(1, 1, 1);

type Point = readonly number[];
/** A distance from the y axis, and a height. */
type ProfilePoint = readonly [radius: number, y: number];

/** The two ends of each line of a closed loop. */
const loop = (points: readonly Point[]) =>
  points.flatMap((point, index) => [...point, ...(points[(index + 1) % points.length] as Point)]);

/** A round shape is clearest as rings about its y axis and two cuts through it. `profile` is half a cut, from top to bottom. */
function lathe(profile: readonly ProfilePoint[], rings: readonly ProfilePoint[]): number[] {
  const cut = [...profile, ...profile.map(([radius, y]) => [-radius, y] as const).reverse()];
  const turns = Array.from({ length: RING_SEGMENTS }, (_, index) => (index / RING_SEGMENTS) * 2 * Math.PI);
  return [
    cut.map(([radius, y]) => [radius, y, 0]),
    cut.map(([radius, y]) => [0, y, radius]),
    ...rings.map(([radius, y]) => turns.map((turn) => [radius * Math.cos(turn), y, radius * Math.sin(turn)])),
  ].flatMap(loop);
}

/** The two ends of each line, in the shape's own space. */
function outline(shape: ShapeData): ArrayLike<number> {
  const { type, borderRadius = 0, vertices = [], indices } = shape;
  const radius = (shape.radius ?? 0) + borderRadius;
  const half = (shape.halfHeight ?? 0) + borderRadius;
  const top = [radius, half] as const;
  const bottom = [radius, -half] as const;
  if (type === 'Ball' || type === 'Capsule') {
    const cap = Array.from({ length: 7 }, (_, index): ProfilePoint => {
      const angle = (index * Math.PI) / 12;
      return [radius * Math.sin(angle), half + radius * Math.cos(angle)];
    });
    return lathe(
      [...cap, ...cap.map(([x, y]) => [x, -y] as const).reverse()],
      half > 0 ? [top, bottom] : [top],
    );
  }
  if (type.endsWith('Cylinder')) return lathe([top, bottom], [top, bottom]);
  if (type.endsWith('Cone')) return lathe([[0, half], bottom], [bottom]);
  if (type === 'Segment')
    return [shape.a, shape.b].flatMap((end) => new Vector3().copy(end as Vector3).toArray());
  if (type === 'Polyline') {
    const ends = indices?.length
      ? [...indices]
      : Array.from({ length: (vertices.length / 3 - 1) * 2 }, (_, index) => (index + 1) >> 1);
    return ends.flatMap((index) => new Vector3().fromArray(vertices, index * 3).toArray());
  }
  const model = modelOf(shape);
  if (!model) return [];
  const Lines = type === 'HeightField' ? WireframeGeometry : EdgesGeometry;
  return new Lines(model.build()).scale(...model.scale).getAttribute('position').array;
}

interface Outline {
  readonly points: BufferAttribute;
  readonly sensor: boolean;
}

function outlinesOf({ shapes }: EntityView): Outline[] {
  return (shapes.length > 0 ? shapes.flatMap(flatten) : [MARKER]).map(
    ({ shape, position, rotation, sensor }) => ({
      sensor,
      points: new Float32BufferAttribute(outline(shape), 3).applyMatrix4(
        new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), ONE),
      ),
    }),
  );
}

/** Draws colliders in the scene that `bindScene` was given, in one call. `wanted` is asked in each frame. */
export function drawColliderLines(run: Run, wanted: () => { all: boolean; selected: Entity }): void {
  const { mirror } = run;
  const material = new LineBasicMaterial({
    vertexColors: true,
    depthTest: false,
    depthWrite: false,
    transparent: true,
    fog: false,
    toneMapped: false,
  });
  const outlines = new WeakMap<EntityView, Outline[]>();
  const matrix = new Matrix4();
  const position = new Vector3();
  const rotation = new Quaternion();
  const point = new Vector3();
  const color = new Color();
  let lines: LineSegments | undefined;
  let parts: (Outline & { view: EntityView; first: number })[] = [];
  /** What `parts` was laid out for. */
  let laidOut: string | undefined;

  function clear(): void {
    lines?.removeFromParent().geometry.dispose();
    lines = undefined;
  }

  function layOut(all: boolean, selected: Entity): void {
    let count = 0;
    parts = run.entities().flatMap((view) => {
      if (view.entity !== selected && !(all && view.shapes.length > 0)) return [];
      if (!outlines.has(view)) outlines.set(view, outlinesOf(view));
      return (outlines.get(view) ?? []).map((part) => {
        count += part.points.count;
        return { ...part, view, first: count - part.points.count };
      });
    });
    if (count === 0 || count > (lines?.geometry.getAttribute('position').count ?? 0)) clear();
    if (count === 0) return;
    if (!lines) {
      lines = new LineSegments(new BufferGeometry(), material);
      for (const name of ['position', 'color'])
        lines.geometry.setAttribute(name, new Float32BufferAttribute(count * 2 * 3, 3));
      // The game's own picking must not hit them.
      Object.assign(lines, {
        name: 'sametick colliders',
        frustumCulled: false,
        renderOrder: 1e6,
        raycast() {},
      });
    }
    const colors = lines.geometry.getAttribute('color');
    for (const { view, sensor, first, points } of parts) {
      color.set(
        COLORS[view.entity === selected ? 'selected' : sensor ? 'sensor' : (view.bodyType ?? 'fixed')],
      );
      for (let index = 0; index < points.count; index++)
        colors.setXYZ(first + index, color.r, color.g, color.b);
    }
    colors.needsUpdate = true;
    lines.geometry.setDrawRange(0, count);
  }

  function drawn(): void {
    const { all, selected } = wanted();
    const fresh = laidOut !== `${all} ${selected}`;
    laidOut = `${all} ${selected}`;
    if (fresh) layOut(all, selected);
    if (!lines) return;
    const scene = sceneOf(mirror);
    if (lines.parent !== scene) scene?.add(lines);
    const positions = lines.geometry.getAttribute('position');
    for (const { view, points, first } of parts) {
      if (!fresh && !mirror.poses.hasChanged(view.slot)) continue;
      matrix.compose(view.position(position), view.rotation(rotation), ONE);
      for (let index = 0; index < points.count; index++) {
        const { x, y, z } = point.fromBufferAttribute(points, index).applyMatrix4(matrix);
        positions.setXYZ(first + index, x, y, z);
      }
      positions.needsUpdate = true;
    }
  }

  const changed = () => {
    if (laidOut !== 'false 0') laidOut = undefined;
  };
  mirror.listen({ added: changed, removed: changed, drawn });
  run.signal.addEventListener('abort', () => {
    clear();
    material.dispose();
  });
}
