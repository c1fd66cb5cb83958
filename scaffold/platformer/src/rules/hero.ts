// The puffin: a character with a jump that forgives and one flap in the air.
import type { Coast } from './parts.js';

/** From the hero's centre to its feet. */
export const HALF_HEIGHT = 0.6;
/** A jump still counts this long after running off an edge, or before landing. */
const GRACE_TICKS = 6;

export function spawnHero(world: Coast): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const entity = world.spawn({
    kind: 'hero',
    body: Body.kinematicPositionBased(),
    colliders: [Shape.capsule(HALF_HEIGHT - 0.4, 0.4)],
  });
  world.character(entity, { stepHeight: 0.3, snapToGround: 0.3 });
  world.state.hero.entity = entity;
}

export const heroPosition = (world: Coast) => world.body(world.state.hero.entity).translation();

export function placeHero(world: Coast, x: number, y: number, z: number): void {
  world.teleport(world.state.hero.entity, { position: [x, y, z] });
  Object.assign(world.state.hero, { vx: 0, vy: 0, vz: 0, ledge: 0, airTicks: GRACE_TICKS, flapped: false });
}

function jump(world: Coast): void {
  const { hero } = world.state;
  const pressed = world.pressed(0, 'jump');
  hero.jumpWishTicks = pressed ? GRACE_TICKS : Math.max(0, hero.jumpWishTicks - 1);
  const fromGround = hero.jumpWishTicks > 0 && hero.airTicks < GRACE_TICKS;
  if (!fromGround && (!pressed || hero.flapped)) return;
  const vy = fromGround ? world.params.jumpSpeed : world.params.flapSpeed;
  Object.assign(hero, { vy, flapped: !fromGround, jumpWishTicks: 0, airTicks: GRACE_TICKS });
  world.emit(fromGround ? 'jump' : 'flap', heroPosition(world));
}

/** Without `steered`, the hero only stands or falls. */
export function moveHero(world: Coast, steered: boolean): void {
  const { dt, params } = world;
  const { hero } = world.state;
  const input = world.input(0);
  const [x, z] = steered ? input.move : [0, 0];
  const grip = (hero.airTicks === 0 ? 14 : 7) * dt;
  hero.vx += (x * params.runSpeed - hero.vx) * grip;
  hero.vz += (z * params.runSpeed - hero.vz) * grip;
  // Letting go of the button cuts a jump short.
  hero.vy -= params.gravity * (hero.vy > 0 && !input.jump ? 1.7 : 1) * dt;
  hero.safeTicks = Math.max(0, hero.safeTicks - 1);
  if (steered) jump(world);

  const character = world.character(hero.entity);
  const made = character.move({ x: hero.vx * dt, y: hero.vy * dt, z: hero.vz * dt });
  const { ground } = character;
  if (!ground || hero.vy > 0) {
    // A ceiling ends the jump.
    if (hero.vy > 0 && made.y < hero.vy * dt * 0.1) hero.vy = 0;
    hero.airTicks++;
    return;
  }
  if (hero.vy < -8) world.emit('land', heroPosition(world));
  Object.assign(hero, { vy: 0, airTicks: 0, flapped: false });
  if (world.has(ground.entity, 'ledge')) hero.ledge = ground.entity;
}

export function loseHeart(world: Coast): void {
  world.state.hero.safeTicks = 90;
  if (--world.state.hearts === 0) world.chart().send({ type: 'LOSE' });
}
