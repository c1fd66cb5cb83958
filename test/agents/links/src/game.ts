// Pebble Links: three putts on a tiny green, between a windmill and a seesaw.
import { button, command, defineGame } from 'sametick';

const HOLES = 3;
const STROKES = 9;
const CUPS = [
  [0, -0.8],
  [0.7, 0.6],
  [-0.6, 0.9],
];
/** The speed of a full putt, and about how far it rolls. */
const SPEED = 6;
const ROLL = 2;

const state = () => ({ ball: 0, cup: 0, score: 0, strokes: 0, sails: 0, tilt: 0 });
const isWon = ({ state }) => state.score >= HOLES;
const speedOf = (world) => Math.hypot(...Object.values<number>(world.body(world.state.ball).linvel()));
const isResting = (world) => speedOf(world) < 0.15;
const isLost = (world) =>
  !isWon(world) &&
  ((world.state.strokes >= STROKES && isResting(world)) || world.pose(world.state.ball).position[1] < -0.5);

function tee(world) {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  for (const entity of [...world.ofKind('ball'), ...world.ofKind('cup')]) world.despawn(entity);
  const body = Body.dynamic()
    .setLinearDamping(SPEED / ROLL)
    .setCcdEnabled(true);
  const colliders = [Shape.ball(0.08).setFriction(0)];
  const ball = world.spawn({ kind: 'ball', pose: { position: [0, 0.08, 0.6] }, body, colliders });
  const cup = world.spawn({ kind: 'cup', pose: { position: [CUPS[0][0], 0, CUPS[0][1]] } });
  world.state = { ...state(), ball, cup };
}

const game = defineGame({
  name: 'pebble-links',
  input: { restart: button() },
  state,
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const fixed = (kind, position, ...half) =>
      world.spawn({
        kind,
        pose: { position },
        colliders: [Shape.cuboid(half[0], half[1], half[2]).setFriction(0)],
      });
    fixed('green', [0, -0.1, 0], 1.6, 0.1, 1.6);
    for (const side of [-1.6, 1.6]) {
      fixed('rail', [side, 0.05, 0], 0.1, 0.1, 1.7);
      fixed('rail', [0, 0.05, side], 1.7, 0.1, 0.1);
    }
    const moving = (kind, x, z, colliders) =>
      world.spawn({ kind, body: Body.kinematicPositionBased().setTranslation(x, 0.12, z), colliders });
    moving('windmill', -0.9, -0.7, [Shape.cuboid(0.35, 0.08, 0.03), Shape.cuboid(0.03, 0.08, 0.35)]);
    moving('seesaw', 1, -0.8, [Shape.cuboid(0.15, 0.02, 0.4)]);
    tee(world);
  },
  tick(world) {
    if (world.pressed(0, 'restart') && (isWon(world) || isLost(world))) tee(world);
    const { state } = world;
    for (const entity of world.ofKind('windmill')) {
      state.sails += 2 * world.dt;
      const half = state.sails / 2;
      world.body(entity).setNextKinematicRotation({ x: 0, y: Math.sin(half), z: 0, w: Math.cos(half) });
    }
    for (const entity of world.ofKind('seesaw')) {
      state.tilt = 0.25 * Math.sin(world.tick * world.dt * 2);
      const half = state.tilt / 2;
      world.body(entity).setNextKinematicRotation({ x: Math.sin(half), y: 0, z: 0, w: Math.cos(half) });
    }
    const [x, , z] = world.pose(state.ball).position;
    const [cupX, , cupZ] = world.pose(state.cup).position;
    if (isWon(world) || isLost(world) || Math.hypot(x - cupX, z - cupZ) > 0.2) return;
    world.emit('sunk', { score: ++state.score });
    world.body(state.ball).setLinvel({ x: 0, y: 0, z: 0 }, true);
    const next = CUPS[state.score];
    if (next) world.teleport(state.cup, { position: [next[0], 0, next[1]] });
  },
  observe: (world) => ({
    score: world.state.score,
    targetScore: HOLES,
    strokes: world.state.strokes,
    sails: world.state.sails,
    tilt: world.state.tilt,
    won: isWon(world),
    lost: isLost(world),
    player: world.body(world.state.ball).translation(),
  }),
  commands: {
    putt: command({ x: 'f32', z: 'f32' }, { x: [-1, 1], z: [-1, 1] }),
    'test:lost': command(),
  },
  onCommand: {
    putt(world, { x, z }) {
      if (!isResting(world) || isWon(world) || isLost(world)) return;
      world.body(world.state.ball).setLinvel({ x: x * SPEED, y: 0, z: z * SPEED }, true);
      world.state.strokes++;
      world.emit('putt');
    },
    'test:lost': (world) => {
      world.state.strokes = STROKES;
    },
  },
});
export default game;

export const playing = {
  policies: {
    putt(world) {
      if (!isResting(world)) return {};
      const [ball, cup] = [world.state.ball, world.state.cup].map((entity) => world.pose(entity).position);
      const [x, z] = [0, 2].map((axis) => Math.max(-1, Math.min(1, (cup[axis] - ball[axis]) / ROLL)));
      return {
        commands: [{ command: 'putt', args: { x, z } }],
        gestures: [{ drag: { kind: 'ball' }, to: { kind: 'ball', offset: [-x, 0, -z] } }],
      };
    },
  },
};
