import { sharedCore } from '../../../data/core.js';
import type { Rapier } from '../../../world/world.js';
import { AXES, unit, type Vector } from '../../geometry/vector.js';

/** Rapier's controller holds the settings, so that its own setters work and snapshots save them. */
export interface CharacterSettings {
  readonly up: Vector;
  readonly gap: number;
  readonly stepHeight: number;
  readonly stepsOnDynamic: boolean;
  readonly snap: number;
  readonly slides: boolean;
  /** The least upward part of a normal that gives footing: the cosine of the steepest slope. */
  readonly minRise: number;
}

/** With no gap at all, rounding to floats would leave a character inside what it touches. */
const MIN_GAP = 0.002;
/** A ramp built at exactly the limit is within it. */
const SLOPE_SLACK = 1e-4;
/** A wall never gives footing. */
const MIN_RISE = 0.01;

export function readSettings(controller: Rapier.KinematicCharacterController): CharacterSettings {
  return {
    up: unit(controller.up()) ?? AXES[1],
    gap: Math.max(MIN_GAP, controller.offset()),
    stepHeight: Math.max(0, controller.autostepMaxHeight() ?? 0),
    stepsOnDynamic: controller.autostepIncludesDynamicBodies() ?? false,
    snap: Math.max(0, controller.snapToGroundDistance() ?? 0),
    slides: controller.slideEnabled(),
    minRise: Math.max(MIN_RISE, sharedCore().cos(Math.min(controller.maxSlopeClimbAngle(), 2)) - SLOPE_SLACK),
  };
}
