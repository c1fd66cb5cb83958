// Skerry Post: carry the letters over the sea stacks to the lighthouse's post box.
import { chartScope, command, defineGame, type Entity } from 'sametick';
import type { Playing } from 'sametick/test';
import { setup } from 'xstate';
import { crab, moveCrabs } from './rules/crab.js';
import { heroPosition, loseHeart, moveHero, placeHero, spawnHero } from './rules/hero.js';
import { letterName, letterNames, loadLevel, moveRafts, returnToFlag } from './rules/level.js';
import {
  assets,
  type Coast,
  components,
  HEARTS,
  input,
  LEVELS,
  newGame,
  type Parts,
  type Progress,
  params,
  state,
} from './rules/parts.js';
import { deliver, invariants, stepOf } from './rules/playing.js';

/** By then the physics has reported where the hero was put. */
const RETURN_TICKS = 3;

/** Asks the page to save the game. */
const save = (world: Coast) => world.emit('save');

function begin(world: Coast, { level, flag, letters }: Progress): void {
  // A saved game may be older than the levels.
  const known = letterNames(world);
  world.state.progress = {
    level: level in LEVELS ? level : 0,
    flag,
    letters: known.filter((name) => letters.includes(name)),
  };
  world.state.letterCount = known.length;
  world.state.hearts = HEARTS;
  loadLevel(world);
}

const round = setup({
  types: { events: {} as { type: 'DELIVER' | 'WIN' | 'LOSE' | 'RETRY' } },
  actions: {
    nextLevel() {
      const { world } = chartScope<Parts>();
      begin(world, { ...world.state.progress, level: world.state.progress.level + 1, flag: 0 });
      save(world);
    },
  },
}).createMachine({
  initial: 'playing',
  states: {
    playing: { on: { DELIVER: 'delivered' } },
    delivered: { after: { 1500: { target: 'playing', actions: 'nextLevel' } } },
    won: {},
    lost: {},
  },
  on: { WIN: '.won', LOSE: '.lost', RETRY: '.playing' },
});

function resume(world: Coast, progress: Progress): void {
  begin(world, progress);
  world.chart().send({ type: 'RETRY' });
  save(world);
}

/** This level from its start, with its letters back in place. */
function restartLevel(world: Coast): void {
  const { level, letters } = world.state.progress;
  const earlier = letters.filter((name) => !name.startsWith(`${LEVELS[level]}/`));
  resume(world, { level, flag: 0, letters: earlier });
}

/** Any flag gives the hearts back. One further on than the last becomes the checkpoint. */
function touchFlag(world: Coast, order: number): void {
  const { state } = world;
  // Being put back at a flag is no touch, or a fall would cost nothing.
  if (state.levelTicks < state.returnedTick + RETURN_TICKS) return;
  const further = order > state.progress.flag;
  if (further || state.hearts < HEARTS) world.emit('flag', heroPosition(world));
  state.hearts = HEARTS;
  if (!further) return;
  state.progress.flag = order;
  save(world);
  world.emit('checkpoint');
}

function touch(world: Coast, entity: Entity): void {
  const { progress } = world.state;
  const kind = world.kind(entity);
  if (kind === 'letter') {
    progress.letters.push(letterName(world, entity));
    world.emit('letter', heroPosition(world));
    world.despawn(entity);
    save(world);
  } else if (kind === 'flag') {
    touchFlag(world, world.get(entity, 'flag').order);
  } else if (kind === 'postbox') {
    const last = progress.level === LEVELS.length - 1;
    world.chart().send({ type: last ? 'WIN' : 'DELIVER' });
    world.emit('deliver', heroPosition(world));
    if (last) save(world);
  }
}

const game = defineGame({
  name: 'skerry-post',
  input,
  params,
  state,
  components,
  assets,
  charts: { round, crab } as Parts['charts'],
  chart: 'round',

  setup(world) {
    spawnHero(world);
    begin(world, newGame());
  },

  // Raise the version whenever Progress changes, and migrate the older ones in `read`.
  save: {
    version: 1,
    write: (world) => (world.chart().matches('won') ? newGame() : world.state.progress),
    read: (world, progress) => begin(world, progress),
  },

  tick(world) {
    const { entity: hero } = world.state.hero;
    const inPlay = () => world.chart().matches('playing');
    // Only at a result, so that a stray key costs nothing. The menu sends the command.
    if (world.pressed(0, 'restart')) {
      if (world.chart().matches('won')) return resume(world, newGame());
      if (world.chart().matches('lost')) return resume(world, world.state.progress);
    }
    for (const { a, b, started } of world.collisions) {
      const other = a === hero ? b : b === hero ? a : 0;
      if (started && inPlay() && world.alive(other)) touch(world, other);
    }
    if (heroPosition(world).y < -0.6) {
      world.emit('splash', { ...heroPosition(world), y: 0 });
      if (inPlay()) loseHeart(world);
      return returnToFlag(world);
    }
    if (inPlay()) moveCrabs(world);
    moveHero(world, inPlay());
    moveRafts(world);
  },

  observe(world) {
    const { progress, hearts, hero } = world.state;
    return {
      playing: world.chart().matches('playing'),
      won: world.chart().matches('won'),
      lost: world.chart().matches('lost'),
      score: progress.letters.length,
      letterCount: world.state.letterCount,
      progress: progress.level * 100 + stepOf(world),
      level: progress.level,
      flag: progress.flag,
      hearts,
      hero: hero.entity,
      player: heroPosition(world),
      motion: {
        x: hero.vx,
        y: hero.vy,
        z: hero.vz,
        grounded: hero.airTicks < 3,
        flapped: hero.flapped,
        hurt: hero.safeTicks > 0,
      },
      crabs: world.query('crab').map((entity) => world.chart(entity).value),
    };
  },

  // They go on the tape like any input. Those named `test:` are set-ups for tests.
  commands: {
    restart: command(),
    'test:complete': command(),
    'test:lost': command(),
    'test:player': command({ x: 'f64', y: 'f64', z: 'f64' }),
  },
  onCommand: {
    restart: restartLevel,
    'test:complete': (world) => world.chart().send({ type: 'WIN' }),
    'test:lost': (world) => world.chart().send({ type: 'LOSE' }),
    'test:player': (world, { x, y, z }) => placeHero(world, x, y, z),
  },
});
export default game;

export const playing: Playing<typeof game> = {
  invariants,
  policies: { deliver },
  floors: [{ x: [-3, 3], z: [-3, 3], y: 2 }],
};
