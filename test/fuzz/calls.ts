// Random calls, drawn from the kernel's table of methods so that none is missed.
import { METHODS } from '#dist/kernel/physics/rapier/methods.js';
import {
  bodyDesc,
  colliderDesc,
  deformableDesc,
  groups,
  jointData,
  material,
  shape,
  softBodyDesc,
} from './values.js';

const SET_OF = {
  RigidBody: 'bodies',
  Collider: 'colliders',
  SoftBody: 'softBodies',
  ImpulseJoint: 'impulseJoints',
  MultibodyJoint: 'multibodyJoints',
};
const CONTROLLER_OF = {
  KinematicCharacterController: 'character',
  DynamicRayCastVehicleController: 'vehicle',
  PidController: 'pid',
};

/** Any of the world's objects of that class. */
function instanceOf(world, d, className) {
  const { physics, rapier } = world;
  if (className === 'World') return physics;
  const controller = CONTROLLER_OF[className];
  if (controller) {
    // Few bodies, so that one controller gets many calls.
    const suits = (body) => (controller === 'character' ? body.isKinematic() : body.isDynamic());
    const body = d.pick(
      physics.bodies
        .getAll()
        .filter((body) => suits(body) || d.chance(0.05))
        .slice(0, 2),
    );
    return body && world[controller](world.entityOf(body));
  }
  const set = SET_OF[className] ?? SET_OF[/(Impulse|Multibody)Joint$/.exec(className)?.[0]];
  const candidates = set ? physics[set].getAll() : Object.values(physics);
  return d.pick(candidates.filter((each) => each instanceof rapier[className]));
}

function number(d, name, call) {
  if (/^(i|cluster)$/.test(name)) return d.chance(0.05) ? d.pick([-1, 99, 0.5]) : d.below(d.pick([1, 2, 6]));
  if (/^(i[xyz]|shift_[xyz]|group)$/.test(name)) return d.below(4) - 2;
  if (/iter|substeps|^axis$/i.test(name) || /Iterations|Substeps|Dofs/.test(call)) return d.below(4);
  if (/\.(timestep|dt)$/.test(call)) return d.pick([1 / 60, 1 / 30, 1 / 240, 0]);
  if (name === 'dt') return 1 / 60;
  return name === 'maxToi' ? d.pick([5, Infinity]) : d.amount();
}

const indices = (_, d) => Array.from({ length: d.below(4) }, () => d.below(d.chance(0.05) ? 99 : 5));

const BY_TYPE = {
  boolean: (_, d) => d.chance(0.6),
  Vector: (_, d) => d.vector(),
  'Vector[]': (_, d) => [d.vector(4), d.vector(4), d.vector(4)],
  Rotation: (_, d) => d.rotation(),
  'number|null': (_, d) => d.pick([null, d.amount()]),
  'Uint32Array|number[]': indices,
  'SpringCoefficients|null': (_, d) => d.pick([null, { naturalFrequency: 20, dampingRatio: d.amount() }]),
  Ray: (R, d) => new R.Ray(d.vector(), d.vector()),
  Shape: shape,
  RigidBodyDesc: bodyDesc,
  ColliderDesc: colliderDesc,
  SoftBodyDesc: softBodyDesc,
  SoftBodyMaterial: material,
  SoftRecoverySettings: (R) => new R.SoftRecoverySettings(),
  SoftMeshBinding: ({ SoftMeshBinding: Binding }, d) =>
    d.pick([Binding.skinned(), Binding.direct([0, 1, 2, 3]), Binding.directByPosition(5)]),
  JointData: jointData,
  InteractionGroups: (_, d) => groups(d),
  QueryFilterFlags: (_, d) => d.pick([0, 1, 2, 4, 8, 16]),
  PidAxesMask: (_, d) => d.below(64),
  CharacterCollision: (R) => new R.CharacterCollision(),
  EventQueue: () => undefined,
  PhysicsHooks: () => undefined,
};

function argument(world, d, call, { name, type, optional }, note) {
  const { rapier } = world;
  if (optional && d.chance(0.6)) return undefined;
  if (type === 'number') return number(d, name, call);
  if (type === 'function') return (value) => note(value) || d.chance(0.8);
  if (type === 'ColliderDesc' && call.includes('Deformable')) return deformableDesc(rapier);
  if (type in BY_TYPE) return BY_TYPE[type](rapier, d);
  if (type.endsWith('Handle')) return instanceOf(world, d, type.slice(0, -'Handle'.length))?.handle;
  if (typeof rapier[type] === 'function') return instanceOf(world, d, type);
  if (type in rapier) return d.pick(Object.values(rapier[type]).filter(Number.isInteger));
  throw new TypeError(`the fuzzer has no values of type ${type}, for ${call}`);
}

/** Each makes one call, and returns its result. `begin` is told the receiver and the arguments first. */
export const CALLS = [];

for (const [className, methods] of METHODS)
  for (const [name, { kind, parameters }] of methods) {
    if (kind === 'internal') continue;
    const call = `${className}.${name}`;
    const make = (world, d, begin, note) => {
      const receiver = instanceOf(world, d, className);
      if (!receiver) return undefined;
      const args = parameters.map((parameter) => argument(world, d, call, parameter, note));
      begin(receiver, ...args);
      if (kind !== 'property') return receiver[name]?.(...args);
      if (args.length > 0) receiver[name] = args[0];
      return receiver[name];
    };
    CALLS.push({ call, className, writes: /write|alias/i.test(kind), make });
  }

const anyEntity = (world, d) => world.entityOf(instanceOf(world, d, d.pick(['RigidBody', 'Collider'])) ?? {});
const anyPose = (d) => ({ position: Object.values(d.vector()), rotation: Object.values(d.rotation()) });

/** What a game does through sametick's own API. Each gives the arguments for that method of the world. */
const WORLD_CALLS = {
  spawn: ({ rapier }, d) => [
    {
      kind: 'thing',
      body: bodyDesc(rapier, d),
      colliders: Array.from({ length: d.pick([0, 1, 1, 1, 1, 2]) }, () => colliderDesc(rapier, d)),
    },
  ],
  despawn: (world, d) => [anyEntity(world, d)],
  teleport: (world, d) => [anyEntity(world, d), anyPose(d)],
  move: (world, d) => [anyEntity(world, d), anyPose(d)],
};

for (const [name, argumentsFor] of Object.entries(WORLD_CALLS)) {
  const make = (world, d, begin) => {
    const args = argumentsFor(world, d);
    begin('world', ...args);
    return world[name](...args);
  };
  CALLS.push({ call: `world.${name}`, className: 'World', writes: true, make });
}

CALLS.push({
  call: 'userData',
  className: 'World',
  writes: true,
  make(world, d, begin) {
    const wrapper = instanceOf(world, d, d.pick(Object.keys(SET_OF)));
    if (!wrapper) return undefined;
    begin(wrapper);
    const { userData } = wrapper;
    wrapper.userData = { tick: world.tick };
    return userData;
  },
});
