// What a hand does on the page, as contracts, playthroughs, policies and MCP write it.
import { z } from 'zod';
import { readAs } from '../project/files.js';
import { aimSchema } from './aim.js';

export const MAX_FRAMES = 600;

const down = z.boolean().optional();
const frames = z.int().min(0).max(MAX_FRAMES);

const SCHEMAS = {
  key: z.strictObject({ key: z.string().min(1), down }),
  point: z.strictObject({ point: aimSchema, down }),
  drag: z.strictObject({ drag: aimSchema, to: aimSchema, frames: frames.min(1).optional() }),
  wait: z.strictObject({ action: z.literal('wait'), frames }),
};
const otherSchema = z.never('this must be a key, a point, a drag or a wait');

/** Without `down`, a key is tapped and a point is clicked. */
export type Gesture = z.output<(typeof SCHEMAS)[keyof typeof SCHEMAS]>;

/** `name` says where it was written. */
export function readGesture(given: object, name: string): Gesture {
  const kind =
    'action' in given && given.action === 'wait' ? 'wait' : Object.keys(SCHEMAS).find((key) => key in given);
  return readAs(SCHEMAS[kind as keyof typeof SCHEMAS] ?? otherSchema, given, name);
}
