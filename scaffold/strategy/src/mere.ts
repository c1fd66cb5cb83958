// The map and the game's data, which the rules and the page share.
import type { Entity, World } from 'sametick';

/** Whose a moth or a lantern is. Strays belong to nobody and fight nobody. */
export const STRAY = 0;
export const YOU = 1;
export const RIVAL = 2;
export const WILD = 3;
/** The kind of entity that each side's moths are. */
export const MOTH_KINDS = ['stray moth', 'amber moth', 'frost moth', 'wild moth'];

export const HALF_LENGTH = 27;
export const HALF_DEPTH = 16;
export const TOP_LEVEL = 3;
export const BRIGHTEN_COST = 40;

/** One half of the map, as x, z and wild guards. The other half is the same, turned round. */
const HALF = [
  [-21, 3, 0],
  [-16, -8, 25],
  [-12, 10, 25],
  [-9, 0, 45],
  [-4, -10, 70],
];

/** Your great lantern is first, and the rival's is last. */
export const SITES = [...HALF, [0, 0, 120], ...HALF.map(([x, z, guards]) => [-x, -z, guards]).reverse()].map(
  ([x, z, guards]) => ({
    x: x + 0,
    z: z + 0,
    guards,
  }),
);
export const isGreat = (site: number) => site === 0 || site === SITES.length - 1;

/** A lantern stops luring strays once it has this many moths. */
export const roomAt = (level: number) => 40 + level * 50;

export interface Lantern {
  entity: Entity;
  side: number;
  level: number;
  /** Its moths, those on their way to it included. */
  moths: number;
  /** Other sides' moths on their way to it. */
  attackers: number;
  /** A stray is lured each time this reaches 1. */
  lure: number;
}

export const components = {
  /** `site` is the lantern that it circles or flies to. `whim`, 0 to 1, makes each fly its own way. */
  moth: { x: 'f32', z: 'f32', vx: 'f32', vz: 'f32', whim: 'f32', side: 'u8', site: 'u8' },
} as const;
export const params = { moths: 2000, yourMoths: 110, rivalMoths: 110, rivalSeconds: 5, lureRate: 3 };
export const state = () => ({ lanterns: [] as Lantern[], score: 0, playedTicks: 0 });

export type Mere = World<{
  components: typeof components;
  params: typeof params;
  state: ReturnType<typeof state>;
}>;

export function outcome({ state: { lanterns } }: Mere) {
  const lost = lanterns[0].side !== YOU;
  const won = !lost && lanterns[SITES.length - 1].side !== RIVAL;
  return { won, lost, over: won || lost };
}
