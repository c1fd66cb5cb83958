// A walled yard with a gem to fetch. The param `fault` plants one fault in the rules, or in the page.
import { button, command, defineGame, stick } from 'sametick';

const START = { x: 0, y: 0.5, z: 4 };

function place(world, at) {
  world.teleport(world.state.hero, { position: [at.x, at.y, at.z] });
  world.body(world.state.hero).setLinvel({ x: 0, y: 0, z: 0 }, true);
}

export const makeYard = (fault = 'none') =>
  defineGame({
    name: 'yard',
    input: { move: stick(), jump: button(), dash: button(), restart: button() },
    params: { fault },
    state: () => ({
      hero: 0,
      score: 0,
      lives: fault === 'born in debt' ? -1 : 3,
      lost: false,
      trapped: false,
    }),

    setup(world) {
      const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
      const { fault } = world.params;
      const block = (kind, position, [x, y, z]) =>
        world.spawn({ kind, pose: { position }, colliders: [Shape.cuboid(x, y, z)] });
      const pen = (x, z, reach) => {
        for (const side of [-reach, reach]) {
          block('wall', [x + side, 1.5, z], [0.25, 1.5, reach]);
          block('wall', [x, 1.5, z + side], [reach, 1.5, 0.25]);
        }
      };
      for (let x = -8; x <= 8; x += 4)
        for (let z = -8; z <= 8; z += 4)
          if (!(/hole/.test(fault) && x === 8 && z === 8)) block('floor', [x, -0.5, z], [2, 0.5, 2]);
      pen(0, 0, 10);
      if (fault === 'walled in') pen(START.x, START.z, 0.8);
      if (fault === 'unreachable goal') pen(7, -7, 1.5);
      world.spawn({ kind: 'gem', pose: { position: [7, 0.5, -7] } });
      const body = Body.dynamic().setTranslation(START.x, START.y, START.z).lockRotations();
      world.state.hero = world.spawn({ kind: 'hero', body, colliders: [Shape.ball(0.5).setFriction(0)] });
    },

    tick(world) {
      const { state, params } = world;
      if (world.pressed(0, 'restart') && params.fault !== 'no retry') {
        Object.assign(state, { lost: false, score: 0 });
        place(world, START);
      }
      const hero = world.body(state.hero);
      const at = hero.translation();
      const { move, jump, dash } = world.input(0);
      if (params.fault === 'rare crash' && jump && dash && move[0] < -0.9 && move[1] > 0.9 && at.x > 6)
        throw new Error('the dash has no target');
      if (params.fault === 'early crash' && move[0] < 0) throw new Error('left is not written yet');
      if (params.fault === 'hole, and a respawn' && at.y < -5) place(world, START);
      if (params.fault === 'tar pit' && at.x < -6 && at.z < -6) state.trapped = true;
      if (params.fault === 'lives run out' && world.pressed(0, 'dash') && at.x < -5) state.lives--;
      const isStill = state.lost || state.trapped || params.fault === 'dead input';
      const [x, z] =
        params.fault === 'conveyor' ? [world.tick % 240 < 120 ? 1 : -1, 0] : isStill ? [0, 0] : move;
      const jumps =
        world.pressed(0, 'jump') && !isStill && params.fault !== 'conveyor' && Math.abs(at.y - 0.5) < 0.05;
      hero.setLinvel({ x: x * 5, y: jumps ? 3 : hero.linvel().y, z: z * 5 }, true);
      if (Math.hypot(at.x - 7, at.z + 7) < 0.8) state.score = 1;
    },

    observe: (world) => {
      const { score, lost, lives, hero } = world.state;
      return {
        score,
        won: score === 1,
        lost,
        lives,
        player: world.body(hero).translation(),
        fault: world.params.fault,
      };
    },

    commands: {
      'test:complete': command(),
      'test:lost': command(),
      'test:player': command({ x: 'f64', y: 'f64', z: 'f64' }),
    },
    onCommand: {
      'test:complete': (world) => void Object.assign(world.state, { score: 1 }),
      'test:lost': (world) => void Object.assign(world.state, { lost: true }),
      'test:player': place,
    },
  });

export const playing = {
  invariants: { 'lives are never negative': (world) => world.state.lives >= 0 },
  policies: {
    hop: (world, { ticks = 0 }) => ({ input: { jump: true }, done: world.tick >= ticks }),
    lean: (_, { way }) => ({ input: { move: [way[0], way[1]] } }),
    quit: () => ({ failed: 'no heart for it' }),
  },
};
