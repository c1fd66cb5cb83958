// Wickmere: lanterns lure moths, and moths take lanterns. Take the rival's great lantern before it takes yours.
import { command, defineGame } from 'sametick';
import {
  components,
  HALF_DEPTH,
  HALF_LENGTH,
  isGreat,
  type Mere,
  outcome,
  params,
  RIVAL,
  SITES,
  STRAY,
  state,
  WILD,
  YOU,
} from './mere.js';
import { fight, fly, hatch, lure, muster } from './moths.js';
import { obey, plan } from './orders.js';

/** Clears the mere and lays out a new match. */
function deal(world: Mere): void {
  const { moths, yourMoths, rivalMoths } = world.params;
  for (const entity of [...world.query('moth'), ...world.ofKind('lantern')]) world.despawn(entity);
  world.state = state();
  let left = moths;
  const scatter = (
    side: number,
    site: number,
    count: number,
    x: number,
    z: number,
    wide: number,
    deep: number,
  ) => {
    for (let made = 0; made < count && left > 0; made++, left--) {
      const turn = world.random() * 2 * Math.PI;
      const far = 0.8 + world.random() * 0.4;
      hatch(world, side, site, x + Math.cos(turn) * wide * far, z + Math.sin(turn) * deep * far);
    }
  };
  SITES.forEach(({ x, z, guards }, site) => {
    const [side, count] =
      site === 0 ? [YOU, yourMoths] : isGreat(site) ? [RIVAL, rivalMoths] : [WILD, guards];
    const entity = world.spawn({ kind: 'lantern', pose: { position: [x, 0, z] }, view: { site } });
    world.state.lanterns.push({
      entity,
      side,
      level: isGreat(site) ? 2 : 1,
      moths: 0,
      attackers: 0,
      lure: 0,
    });
    scatter(side, site, count, x, z, 2, 2);
  });
  scatter(STRAY, 0, left, 0, 0, HALF_LENGTH, HALF_DEPTH);
  muster(world);
}

const game = defineGame({
  name: 'wickmere',
  tickRate: 30,
  physics: false,
  maxEntities: 8191,
  commands: {
    send: command({ from: 'entities', to: 'entity', share: 'f32' }),
    brighten: command({ lantern: 'entity' }),
    restart: command(),
    'test:complete': command(),
    'test:lost': command(),
  },
  params,
  state,
  components,
  setup: deal,

  onCommand: {
    send(world, args) {
      if (!outcome(world).over) obey(world, YOU, { command: 'send', args });
    },
    brighten(world, args) {
      if (!outcome(world).over) obey(world, YOU, { command: 'brighten', args });
    },
    restart: deal,
    'test:complete'({ state }) {
      state.lanterns[SITES.length - 1].side = YOU;
    },
    'test:lost'({ state }) {
      state.lanterns[0].side = RIVAL;
    },
  },

  tick(world) {
    fly(world);
    const arrivals = muster(world);
    if (outcome(world).over) return;
    arrivals.forEach((arrived, site) => fight(world, site, arrived));
    for (const site of SITES.keys()) lure(world, site);
    if (++world.state.playedTicks % Math.max(1, Math.round(world.params.rivalSeconds / world.dt)) !== 0)
      return;
    const order = plan(world, RIVAL);
    if (order) obey(world, RIVAL, order);
  },

  observe: (world) => ({
    ...outcome(world),
    score: world.state.score,
    seconds: Math.floor(world.state.playedTicks * world.dt),
    lanterns: world.state.lanterns.map(({ entity, side, level, moths, attackers }) => ({
      entity,
      side,
      level,
      moths,
      attackers,
    })),
  }),
});

export default game;
export { playing } from './playing.js';
