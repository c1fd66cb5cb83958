// Short ways to write the parts of a model, each placed by its middle.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  MeshLambertMaterial,
  SphereGeometry,
} from 'three';
import type { ModelPart } from '../../../common/src/kit/models.js';
import type { Point } from '../rules/parts.js';

/** Every model carries its own colours, so one material does for all. */
export const PAINTED = new MeshLambertMaterial({ vertexColors: true });

const ORIGIN: Point = [0, 0, 0];

export const box = (color: string, size: Point, at = ORIGIN): ModelPart => [
  new BoxGeometry(...size).translate(...at),
  color,
];

export const ball = (color: string, radius: number, at = ORIGIN): ModelPart => [
  new SphereGeometry(radius, 12, 8).translate(...at),
  color,
];

/** Upright. With a top radius of 0 it is a cone. */
export const post = (color: string, [top, bottom, height]: Point, at = ORIGIN): ModelPart => [
  new CylinderGeometry(top, bottom, height, 12).translate(...at),
  color,
];

/** Along z, with its first radius at the -z end. */
export const tube = (color: string, [front, back, length]: Point, at = ORIGIN): ModelPart => [
  new CylinderGeometry(back, front, length, 12).rotateX(Math.PI / 2).translate(...at),
  color,
];

export function changed(parts: ModelPart[], change: (shape: BufferGeometry) => BufferGeometry): ModelPart[] {
  return parts.map(([shape, color]) => [change(shape), color]);
}

export const placed = (parts: ModelPart[], at: Point, yaw = 0) =>
  changed(parts, (shape) => shape.rotateY(yaw).translate(...at));

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);
