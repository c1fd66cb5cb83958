import type { Vec3 } from 'sametick';
import type { Point } from './parts.js';

export const xyz = ([x, y, z]: Vec3) => ({ x, y, z });
export const minus = (a: Vec3, b: Vec3): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Vec3, scale: number): Point => [a[0] * scale, a[1] * scale, a[2] * scale];
export const plus = (a: Vec3, b: Vec3): Point => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const distance = (a: Vec3, b: Vec3) => Math.hypot(...minus(a, b));
export const unit = (a: Vec3) => times(a, 1 / (Math.hypot(...a) || 1));

/** As a three.js camera faces: along -z at a yaw of 0. */
export function facing(yaw: number, pitch: number): Point {
  return [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
}

/** The yaw and pitch that face this way. */
export function anglesOf([x, y, z]: Vec3) {
  return { yaw: Math.atan2(-x, -z), pitch: Math.atan2(y, Math.hypot(x, z)) };
}

export function turned([x, y, z]: Vec3, yaw: number): Point {
  return [x * Math.cos(yaw) + z * Math.sin(yaw), y, z * Math.cos(yaw) - x * Math.sin(yaw)];
}

export const yawRotation = (yaw: number) => [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)] as const;
