// The hero's model, posed in every frame from what `observe` says of its motion.
import type { RunOf } from 'sametick/page';
import type { ObjectView } from 'sametick/three';
import { BoxGeometry, ConeGeometry, CylinderGeometry, MathUtils, TorusGeometry } from 'three';
import { group, paint, part } from '../../../common/src/kit/index.js';
import type game from '../game.js';
import { blob, fuse } from './forms.js';

export function puffin(run: RunOf<typeof game>): ObjectView {
  const [black, white, orange, red, leather] = [0x2b3550, 0xffffff, 0xff8a2b, 0xe5483f, 0xb9793f].map(
    (color) => paint(color, 0.12),
  );
  const sides = [-1, 1];
  const feet = sides.map((side) => part(blob(0.13, 0.06, 0.22), orange, side * 0.17));
  const wings = sides.map((side) =>
    part(blob(0.07, 0.33, 0.2).translate(0, -0.27, 0), black, side * 0.37, 0.85),
  );
  const body = fuse(
    part(blob(0.42, 0.48, 0.4), black, 0, 0.58),
    part(blob(0.33, 0.38, 0.3), white, 0, 0.53, 0.15),
    part(blob(0.31), black, 0, 1.1, 0.04),
    part(new ConeGeometry(0.17, 0.34, 6).rotateX(Math.PI / 2).scale(0.6, 1, 1), orange, 0, 1.05, 0.45),
    part(new ConeGeometry(0.16, 0.3, 4).rotateX(-1.3), black, 0, 0.36, -0.42),
    part(new CylinderGeometry(0.27, 0.23, 0.16, 10), red, 0, 1.41, 0.03),
    part(blob(0.2, 0.03, 0.2), red, 0, 1.34, 0.24),
    part(new TorusGeometry(0.27, 0.07, 5, 10).rotateX(Math.PI / 2), red, 0, 0.9, 0.02),
    part(new BoxGeometry(0.46, 0.32, 0.18), leather, 0, 0.64, -0.42),
    part(new BoxGeometry(0.3, 0.2, 0.03).rotateZ(0.2), white, 0, 0.82, -0.44),
    ...sides.flatMap((side) => [
      part(blob(0.16, 0.19, 0.19), white, side * 0.16, 1.09, 0.14),
      part(blob(0.045), black, side * 0.23, 1.15, 0.28),
    ]),
  ).add(...wings);
  const model = group(body, ...feet);
  let lastSeconds = run.seconds;
  let stride = 0;
  let spread = 0;
  let squash = 0;
  let wasGrounded = true;
  model.position.y = -0.62;
  model.rotation.y = Math.PI;

  return {
    object: group(model),
    update() {
      const { seconds, observed } = run;
      const { x, y, z, grounded, flapped, hurt } = observed.motion;
      const dt = MathUtils.clamp(seconds - lastSeconds, 0, 0.1);
      const speed = Math.hypot(x, z);
      const cheering = !observed.playing && !observed.lost;
      const running = grounded ? Math.min(1, speed / 6) : 0;
      const turn = MathUtils.euclideanModulo(
        (speed > 0.5 ? Math.atan2(x, z) : model.rotation.y) - model.rotation.y + Math.PI,
        2 * Math.PI,
      );
      model.rotation.y += (turn - Math.PI) * (1 - Math.exp(-16 * dt));
      stride += speed * dt * 2.8;
      spread = MathUtils.damp(spread, grounded && !cheering ? 0 : 1, 18, dt);
      squash =
        grounded && !wasGrounded ? 0.3 : MathUtils.damp(squash, grounded ? 0 : -Math.abs(y) * 0.012, 12, dt);
      lastSeconds = seconds;
      wasGrounded = grounded;

      model.scale.set(1 + squash / 2, 1 - squash + Math.sin(seconds * 3) * 0.015, 1 + squash / 2);
      body.position.y = cheering
        ? Math.abs(Math.sin(seconds * 7)) * 0.3
        : Math.abs(Math.sin(stride)) * 0.07 * running;
      body.rotation.set(observed.lost ? 0.7 : speed * 0.03, 0, Math.sin(stride) * 0.13 * running);
      body.visible = !hurt || observed.lost || seconds % 0.3 > 0.08;
      for (const [index, side] of sides.entries()) {
        const beat = Math.sin(seconds * 32) * (flapped || cheering ? 0.7 : 0.1);
        wings[index].rotation.z = side * (0.2 + running * 0.35 + spread * (1.3 + beat));
        feet[index].position.z = 0.08 + side * Math.sin(stride) * 0.26 * running - spread * 0.15;
        feet[index].position.y =
          0.06 + body.position.y * spread + Math.max(0, side * Math.cos(stride)) * 0.14 * running;
      }
    },
  };
}
