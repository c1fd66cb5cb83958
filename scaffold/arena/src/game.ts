// Tinpot: eight wind-up toys fight over a fort on the nursery floor. Bots play the places that no player has.
import { command, defineGame } from 'sametick';
import { botControls } from './rules/bots.js';
import { aim, GRAVITY, runTimers, safestSpawn, spawnFighter, walk } from './rules/fighters.js';
import { buildFort } from './rules/fort.js';
import { beginMatch, endMatch, layOut, runMatch } from './rules/match.js';
import { buildNavMesh } from './rules/navigation.js';
import { observe } from './rules/observe.js';
import {
  type Arena,
  charts,
  components,
  input,
  NOBODY,
  params,
  SEATS,
  type Seat,
  state,
} from './rules/parts.js';
import { takePickups } from './rules/pickups.js';
import { clearRagdolls } from './rules/ragdoll.js';
import { botSeat, leaveSeat, seatOfPlayer, setName, takeSeat } from './rules/seats.js';
import { flyShells, useWeapons } from './rules/weapons.js';

function play(world: Arena, seat: Seat): void {
  if (!seat.fighter && world.tick >= seat.respawnTick) spawnFighter(world, seat, safestSpawn(world));
  if (!seat.fighter) return;
  const controls = seat.player === NOBODY ? botControls(world, seat) : world.input(seat.player);
  aim(world, seat.fighter, controls);
  if (world.chart().matches('countdown')) return;
  runTimers(world, seat.fighter);
  walk(world, seat.fighter, controls);
  if (world.chart().matches('fighting')) useWeapons(world, seat, controls);
}

/** For tests: ends the match at once, in favour of this seat. */
function award(world: Arena, seat: Seat | undefined): void {
  if (seat) seat.roundsWon += world.params.rounds;
  endMatch(world);
}

const game = defineGame({
  name: 'tinpot',
  gravity: [0, -GRAVITY, 0],
  maxEntities: 1023,
  input,
  player: { name: 'string' },
  commands: {
    rename: command({ name: 'string' }),
    'test:active-play': command(),
    'test:complete': command(),
    'test:lost': command(),
    'test:player': command({ x: 'f64', y: 'f64', z: 'f64' }),
  },
  params,
  state,
  components,
  charts,
  chart: 'match',

  load: () => ({ navMesh: buildNavMesh() }),

  // Online, a page guesses ahead only for the blocks near its player, and for all that can hit or be hit.
  predict: {
    around: (world, player) => seatOfPlayer(world, player)?.fighter || undefined,
    radius: 8,
    always: ['fighter', 'cork', 'marble'],
  },

  setup(world) {
    world.state.seats = Array.from({ length: SEATS }, (_, index) => botSeat(index));
    buildFort(world);
    layOut(world);
  },

  join: (world, player) => takeSeat(world, player),
  leave: (world, player) => leaveSeat(world, player),

  onCommand: {
    rename(world, { name }, player) {
      const seat = seatOfPlayer(world, player);
      if (seat && world.chart().matches('lobby')) setName(seat, name);
    },
    'test:active-play'(world) {
      if (world.chart().matches('fighting')) return;
      beginMatch(world);
      world.chart(0, 'match').send({ type: 'FIGHT' });
    },
    'test:complete': (world, _, player) => award(world, seatOfPlayer(world, player)),
    'test:lost': (world) => award(world, seatOfPlayer(world, NOBODY)),
    'test:player'(world, { x, y, z }, player) {
      const fighter = seatOfPlayer(world, player)?.fighter;
      if (fighter) world.teleport(fighter, { position: [x, y, z] });
    },
  },

  tick(world) {
    if (!world.chart().matches('lobby')) {
      flyShells(world);
      for (const seat of world.state.seats) play(world, seat);
      takePickups(world);
      clearRagdolls(world);
    }
    runMatch(world);
  },

  observe: (world) => observe(world),
});

export default game;
export { playing } from './rules/playing.js';
