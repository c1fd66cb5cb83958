// A first-person walk to a post. It is won only by a player who aims at the post, crouches, and fires on one exact tick.
import { angle, button, choice, defineGame, stick } from 'sametick';

const POST = { x: 6, z: 3 };
const yawToPost = ({ x, z }) => Math.atan2(x - POST.x, z - POST.z);
const isNear = ({ x, z }) => Math.hypot(POST.x - x, POST.z - z) < 2;

export default defineGame({
  name: 'gallery',
  physics: false,
  input: {
    move: stick(),
    yaw: angle(),
    pitch: angle(),
    fire: button(),
    stance: choice(['stand', 'lean', 'crouch']),
  },
  state: () => ({ x: 0, z: 0, won: false }),
  tick(world) {
    const { state } = world;
    const { move, yaw, pitch, stance } = world.input(0);
    state.x += move[0] * 5 * world.dt;
    state.z += move[1] * 5 * world.dt;
    const isAimed = Math.abs(Math.sin((yaw - yawToPost(state)) / 2)) < 0.02 && Math.abs(pitch - 0.5) < 0.02;
    state.won ||=
      world.tick === 121 && world.pressed(0, 'fire') && isNear(state) && isAimed && stance === 'crouch';
  },
  observe: ({ state: { x, z, won } }) => ({ won, player: { x, y: 0, z } }),
});

export const playing = {
  policies: {
    shoot: ({ state, tick }) => ({
      input: {
        // Straight for the post, in the world's axes, wherever the camera faces.
        move: isNear(state) ? [0, 0] : [0.89, 0.45],
        yaw: yawToPost(state),
        pitch: 0.5,
        stance: 'crouch',
        fire: tick === 121,
      },
      done: tick > 122,
    }),
  },
};
