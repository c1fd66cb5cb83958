// Compares what the entities hold, which is hashed and drawn, with what Rapier's own getters say.

const equal = (dumped, actual) => Object.keys(actual).every((axis) => Number(dumped[axis]) === actual[axis]);

export function findDisagreement(sim) {
  const dumped = new Map(
    Object.entries(sim.dump().entities).map(([name, fields]) => [Number(name.split(' ')[1]), fields]),
  );
  return sim.read((world) => {
    const { bodies, colliders, impulseJoints, softBodies } = world.physics;
    for (const [name, set] of Object.entries({ bodies, colliders, impulseJoints, softBodies }))
      if (set.len() !== set.raw.len()) return `Rapier has ${set.raw.len()} ${name}, but lists ${set.len()}`;
    const loose = colliders.getAll().filter((collider) => !collider.parent());
    if (bodies.len() + loose.length !== dumped.size)
      return `there are ${dumped.size} entities for ${bodies.len()} bodies and ${loose.length} loose colliders`;

    for (const part of [...bodies.getAll(), ...loose]) {
      const entity = world.entityOf(part);
      const fields = dumped.get(entity);
      if (!fields) return 'a body or a collider has no entity';
      const actual = { position: part.translation(), rotation: part.rotation() };
      if (part.linvel && !part.isFixed())
        Object.assign(actual, { linvel: part.linvel(), angvel: part.angvel() });
      const stale = Object.keys(actual).find((field) => !equal(fields[field], actual[field]));
      if (stale) return `the ${stale} of ${world.kind(entity)} ${entity} is not Rapier's`;
      if (String(world.pose(entity).position) !== String(Object.values(actual.position)))
        return `world.pose of ${world.kind(entity)} ${entity} is not Rapier's`;
    }
    for (const collider of colliders.getAll())
      if (collider.parent() && world.entityOf(collider) !== world.entityOf(collider.parent()))
        return "a collider's entity is not its body's";
    for (const { a, b } of world.collisions) {
      if (a === 0) return 'a collision names entity 0';
      // These throw for an entity that is neither alive nor just despawned.
      world.kind(a);
      world.kind(b);
    }
    return undefined;
  });
}
