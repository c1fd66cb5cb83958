import { expect, test } from 'vitest';
import { tour } from './tour.js';

test('characters keep every rule on every tick of seeded levels, also under rollback', async () => {
  const counts = {};
  for (let seed = 1; seed <= 7; seed++) expect(await tour(seed, 300, { counts })).toEqual([]);
  expect(Object.keys(counts)).toHaveLength(16);
});

test("the oracle finds fault with Rapier's own movement", async () => {
  const move = (world, entity, wish) => {
    const [character, body] = [world.character(entity), world.body(entity)];
    character.computeColliderMovement(body.collider(0), wish, world.rapier.QueryFilterFlags.EXCLUDE_SENSORS);
    const [at, made] = [body.translation(), character.computedMovement()];
    world.move(entity, { position: [at.x + made.x, at.y + made.y, at.z + made.z] });
  };
  expect(await tour(6, 300, { move })).not.toEqual([]);
});
