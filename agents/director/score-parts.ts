import { z } from 'zod';

const part = (what: string) => z.int().min(0).max(3).describe(`0 to 3: ${what}`);

export const scoresSchema = z.object({
  direction: part('one palette and one style throughout'),
  hero: part('the hero reads at a glance'),
  obstacles: part('obstacles and enemies look dangerous and distinct'),
  rewards: part('rewards stand out'),
  world: part('the world has depth and landmarks'),
  materials: part('surfaces differ as their matter does'),
  lighting: part('light and shadow show shape and height'),
  effects: part('effects and motion answer events'),
  hud: part('the HUD is legible and belongs to the game'),
  performance: part('the scene is no busier than its look needs'),
});

export type Scores = z.output<typeof scoresSchema>;
