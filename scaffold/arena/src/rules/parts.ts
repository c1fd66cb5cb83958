// What the game declares, and the type of its world.
import type { NavMesh } from 'navcat';
import { angle, button, type Entity, type InputOf, integer, stick, type World } from 'sametick';
import { setup } from 'xstate';
import { LOADOUTS } from './loadouts.js';

export const SEATS = 8;
export const NOBODY = -1;

export type Point = [x: number, y: number, z: number];

export const input = {
  move: stick(),
  yaw: angle(),
  pitch: angle(),
  jump: button(),
  fire: button(),
  lob: button(),
  /** Counts from the next respawn. */
  loadout: integer(0, LOADOUTS.length - 1),
  /** Ready in the lobby, and a new match after the last round. */
  restart: button(),
};

/** What a player or a bot does in one tick. */
export type Controls = Omit<InputOf<typeof input>, 'restart'>;

export const params = { rounds: 3, knockouts: 8, roundSeconds: 120, botSkill: 0.4 };

/** One of the eight places in a match. A bot plays it while no player does. */
export interface Seat {
  index: number;
  player: number;
  name: string;
  ready: boolean;
  loadout: number;
  /** 0 while knocked out. */
  fighter: Entity;
  /** The ragdoll's torso, and the seat that knocked it out. */
  wreck: Entity;
  beatenBy: number;
  respawnTick: number;
  /** Where the last shot landed. */
  struck: Point;
  /** A bot's rival in sight, and the corners of its path. */
  plan: { rival: Entity; path: Point[] };
  knockouts: number;
  falls: number;
  totalKnockouts: number;
  roundsWon: number;
}

/** `winner` is the seat that took the last round or the match. Its name is kept, as the seat may change hands. */
export const state = () => ({ seats: [] as Seat[], round: 1, roundTicks: 0, winner: NOBODY, winnerName: '' });

export const components = {
  fighter: {
    seat: 'u8',
    health: 'i16',
    yaw: 'angle',
    pitch: 'angle',
    vx: 'f32',
    vy: 'f32',
    vz: 'f32',
    // Ticks until the gun and the shell are ready, and those left of a shield and of double damage.
    reload: 'u16',
    relob: 'u16',
    shield: 'u16',
    overwound: 'u16',
  },
  shell: { seat: 'u8', fuse: 'u16' },
  limb: { ticksLeft: 'u16' },
} as const;

export type Phase = 'lobby' | 'countdown' | 'fighting' | 'interval' | 'over';

const match = setup({
  types: { events: {} as { type: 'BEGIN' | 'FIGHT' | 'END_ROUND' | 'END_MATCH' } },
}).createMachine({
  initial: 'lobby',
  states: {
    lobby: {},
    countdown: { after: { 2000: 'fighting' }, on: { FIGHT: 'fighting' } },
    fighting: { on: { END_ROUND: 'interval' } },
    interval: { initial: 'scores', states: { scores: { after: { 4000: 'done' } }, done: {} } },
    over: {},
  },
  on: { BEGIN: '.countdown', END_MATCH: '.over' },
});

const pickup = setup({ types: { events: {} as { type: 'TAKE' } } }).createMachine({
  initial: 'there',
  states: { there: { on: { TAKE: 'taken' } }, taken: { after: { 12000: 'there' } } },
});

export const charts = { match, pickup };

export type Arena = World<{
  input: typeof input;
  player: { name: 'string' };
  params: typeof params;
  state: ReturnType<typeof state>;
  components: typeof components;
  charts: typeof charts;
  resources: { navMesh: NavMesh };
}>;
