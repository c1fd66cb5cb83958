// The levels, as numbers. The sea is at y = 0, and the way leads along -z.
export type Point = [x: number, y: number, z: number];
/** On a ledge, from its centre. */
type Spot = [x: number, z: number];

export interface Ledge {
  /** The centre of its top. */
  at: Point;
  radius: number;
  /** Makes it a raft, which goes this far and back in `seconds`. */
  sway?: { by: Point; seconds: number };
  /** Off the way to the post box. */
  aside?: boolean;
  letters?: Spot[];
  crabs?: Spot[];
  trees?: Spot[];
  flag?: Spot;
  cottage?: Spot;
  lighthouse?: Spot;
  postbox?: Spot;
}

// biome-ignore format: one ledge a line
export const LAYOUTS: Record<string, Ledge[]> = {
  morning: [
    { at: [0, 2, 0], radius: 8, flag: [0, 3], cottage: [-4.6, -2.5], trees: [[5.2, -3.6], [6.2, 0], [-5.8, 3]], letters: [[0, -2], [0, -5]] },
    { at: [0, 3, -13], radius: 2.6, letters: [[0, 0]] },
    { at: [5, 4.2, -20], radius: 2.4, letters: [[0, 0]] },
    { at: [2, 4.2, -31], radius: 5.5, flag: [1, 3.6], crabs: [[-1, -2]], trees: [[4, -1.5]], letters: [[0, 0]] },
    { at: [-9, 6.4, -29], radius: 1.8, aside: true, letters: [[0, 0]] },
    { at: [2, 4.2, -51], radius: 2.2, sway: { by: [0, 0, 11], seconds: 4.6 } },
    { at: [2, 5, -58], radius: 3, flag: [0, 0.5], letters: [[0, -1]] },
    { at: [12, 3, -57], radius: 2, aside: true, letters: [[0, 0]] },
    { at: [-4, 6.4, -69], radius: 6.5, crabs: [[-2, 2.5]], lighthouse: [-2, -3.4], trees: [[4.4, -2.6]], postbox: [0.8, -0.8] },
  ],
  evening: [
    { at: [0, 2, 0], radius: 5.5, flag: [0, 2], trees: [[-3.6, -1.5], [3.8, 1]], letters: [[0, -2.5]] },
    { at: [-4, 2.5, -9.5], radius: 2, sway: { by: [8, 0, 0], seconds: 4.5 } },
    { at: [0, 3, -20], radius: 4.5, crabs: [[-1, -1]], trees: [[-2.8, -2]], letters: [[0, 0]] },
    { at: [-10, 4.5, -22], radius: 1.6, aside: true, letters: [[0, 0]] },
    { at: [6, 3, -26], radius: 2, sway: { by: [0, 5.5, 0], seconds: 4.5 } },
    { at: [9, 9, -35], radius: 4.5, flag: [0, 2.8], crabs: [[1, -2]], letters: [[0, 0]] },
    { at: [19, 11, -38], radius: 1.6, aside: true, letters: [[0, 0]] },
    { at: [3, 10, -42], radius: 1.8, letters: [[0, 0]] },
    { at: [-1, 10, -46], radius: 2, sway: { by: [0, 0, -9], seconds: 4.5 } },
    { at: [-3, 11, -67], radius: 7, crabs: [[-2.5, 3], [3, 1]], lighthouse: [-1.5, -4], trees: [[4.4, -3.6]], postbox: [0, -1], letters: [[0, 3]] },
  ],
};
