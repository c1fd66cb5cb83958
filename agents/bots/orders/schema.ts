import { z } from 'zod';

export const expectationSchema = z.strictObject({
  path: z.string(),
  op: z.string(),
  value: z.unknown().optional(),
});

const common = {
  timeoutTicks: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe('give up after this many ticks (default: 20 seconds of them)'),
  until: z
    .array(expectationSchema)
    .min(1)
    .optional()
    .describe("done as soon as all of these hold, as in a tape's expect"),
};
const quarry = {
  kind: z.string().optional().describe('the nearest entity of this kind'),
  entity: z.int().optional().describe('this entity'),
};
const within = z.number().positive().optional().describe('how near counts as there (default: 1)');

export const orderSchema = z.discriminatedUnion('order', [
  z.strictObject({
    order: z.literal('goto'),
    to: z.array(z.number()).min(2).max(3).describe('[x, y, z], or [x, z] at any height'),
    within,
    ...common,
  }),
  z.strictObject({
    order: z.literal('chase'),
    ...quarry,
    within: within.describe('how near is enough (default: until it is touched, scores or goes)'),
    ...common,
  }),
  z.strictObject({
    order: z.literal('flee'),
    ...quarry,
    within: within.describe('how far counts as safe (default: 8)'),
    ...common,
  }),
  z.strictObject({
    order: z.literal('hold'),
    ticks: z.int().min(1).max(100_000).optional().describe('for how long (default: a second)'),
    ...common,
  }),
  z.strictObject({
    order: z.literal('policy'),
    name: z.string().describe("one of the game's playing.policies"),
    args: z.record(z.string(), z.unknown()).optional(),
    ...common,
  }),
]);

export type Order = z.output<typeof orderSchema>;
