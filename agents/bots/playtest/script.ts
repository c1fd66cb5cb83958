import { z } from 'zod';
import { nameKey } from '../../../bindings/test-hooks/keys.js';
import { aimSchema, type Spot } from '../../browser/aim.js';

const unit = z.number().min(0).max(1);
const MAX_MS = 600_000;

const pointerSchema = z
  .strictObject({ at: aimSchema, x: unit, y: unit, down: z.boolean() })
  .partial()
  .refine(
    ({ at, x, y }) => [x, y].every((part) => (part === undefined) === Boolean(at)),
    'give either at, or x and y',
  )
  .transform(({ at, x = 0, y = 0, down }) => ({ at: at ?? { x, y }, down }));

const stepSchema = z.strictObject({
  keys: z.array(z.string().min(1)).optional(),
  pointer: pointerSchema.optional(),
  /** A finger keeps its place in the list from step to step. */
  touches: z.array(aimSchema).max(10).optional(),
  ms: z.number().positive().max(MAX_MS),
  expectMotion: z.boolean().optional(),
});

export const scriptSchema = z
  .array(stepSchema)
  .min(1)
  .max(10_000)
  .refine(
    (steps) => steps.reduce((sum, { ms }) => sum + ms, 0) <= MAX_MS,
    'a script lasts at most 10 minutes',
  );

export type Step = z.output<typeof stepSchema>;

export const expectsMotion = ({ keys = [], touches = [], expectMotion }: Step): boolean =>
  expectMotion ?? (touches.length > 0 || keys.some((key) => /^(Key[WASD]|Arrow)/.test(nameKey(key).code)));

const WAYS = [
  { key: 'KeyW', x: 0, y: -1, ms: 1000 },
  { key: 'KeyA', x: -1, y: 0, ms: 1900 },
  { key: 'KeyD', x: 1, y: 0, ms: 3400 },
  { key: 'KeyS', x: 0, y: 1, ms: 1700 },
  { key: 'KeyA', x: -1, y: 0, ms: 3400 },
];
const ACTION_MS = 600;
const THUMB_REACH_PX = 50;

export const KEY_SCRIPT: readonly Step[] = [
  ...WAYS.map(({ key, ms }) => ({ keys: [key], ms })),
  { keys: ['Space'], ms: ACTION_MS },
];

/** The same moves with a thumb on a stick, then a second finger on a button while the thumb stays down. */
export function touchScript(
  stick: Spot,
  button: Spot,
  { width, height }: { width: number; height: number },
): Step[] {
  const pushed = ({ x, y }: Spot) => ({
    x: stick.x + (x * THUMB_REACH_PX) / width,
    y: stick.y + (y * THUMB_REACH_PX) / height,
  });
  return [
    { touches: [stick], ms: 50, expectMotion: false },
    ...WAYS.map((way) => ({ touches: [pushed(way)], ms: way.ms })),
    { touches: [pushed({ x: 0, y: -1 }), button], ms: ACTION_MS, expectMotion: false },
  ];
}
