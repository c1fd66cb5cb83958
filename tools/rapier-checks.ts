// Runs the published Rapier, and compares what lies at each offset in rapier-binary.ts with what its API says.
import { isDeepStrictEqual } from 'node:util';
import type * as Rapier from '@dimforge/rapier3d-simd-compat';
import { LAYOUT } from './rapier-binary.js';

type Glue = (exports: object, webAssembly: object, registry: object) => void;

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
  __wbindgen_add_to_stack_pointer(bytes: number): number;
}

/** Node's declarations leave WebAssembly out. */
declare const WebAssembly: {
  readonly Instance: object;
  instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: Exports } }>;
};

export interface RunningRapier {
  readonly rapier: typeof Rapier;
  readonly exports: Exports;
}

export async function startRapier(glueSource: string, wasm: Uint8Array): Promise<RunningRapier> {
  const glue: Glue = new Function(`return ${glueSource}`)();
  const rapier = {} as typeof Rapier;
  let exports!: Exports;
  async function instantiate(_blanked: unknown, imports: object) {
    const result = await WebAssembly.instantiate(wasm, imports);
    exports = result.instance.exports;
    return result;
  }
  glue(rapier, { Instance: WebAssembly.Instance, instantiate }, FinalizationRegistry);
  await rapier.init();
  return { rapier, exports };
}

function expect(name: string, found: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(found, expected))
    throw new Error(
      `Rapier's binary has ${found} at ${name}, not ${expected}; correct LAYOUT in tools/rapier-binary.ts`,
    );
}

export function checkLayout({ rapier, exports }: RunningRapier, layout = LAYOUT): void {
  const { HEAP, CHUNK, RAW_SHAPE, BODY_SET, BODY, ISLANDS, MULTIBODY_SET } = layout;
  const word = (at: number) => new Uint32Array(exports.memory.buffer)[at] ?? Number.NaN;
  const byte = (at: number) => new Uint8Array(exports.memory.buffer)[at];
  const floats = (at: number, count: number) => [
    ...new Float32Array(exports.memory.buffer).subarray(at, at + count),
  ];
  const follow = (at: number) => word(at) >>> 2;
  const start = (raw: object) => Reflect.get(raw, '__wbg_ptr') >>> 2;

  expect('HEAP.stackTopBytes', exports.__wbindgen_add_to_stack_pointer(0), HEAP.stackTopBytes);

  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  const create = (x: number) =>
    world.createRigidBody(
      rapier.RigidBodyDesc.dynamic()
        .setTranslation(x, 2, 3)
        .setLinvel(4, 5, 6)
        .setAngvel({ x: 7, y: 8, z: 9 }),
    );
  // Sleepers take the first islands, so that the awake one's index is neither 0 nor 1.
  for (let count = 0; count < 2; count++) {
    world.createRigidBody(rapier.RigidBodyDesc.dynamic().setSleeping(true));
    world.step();
  }
  const bodies = [create(10), create(20), create(30), create(40)] as const;
  world.step();
  bodies[1].setEnabled(false);
  world.step();

  const islands = start(world.islands.raw);
  const island = follow(islands + ISLANDS.entries) + word(islands + ISLANDS.awake) * ISLANDS.stride;
  const awake = [0, 1, 2].map((index) => word(follow(island + ISLANDS.handles) + index * 2));
  expect('ISLANDS.hasAwake', word(islands + ISLANDS.hasAwake), 1);
  expect('ISLANDS.count', word(island + ISLANDS.count), 3);
  expect('ISLANDS.handles', awake.sort(), [2, 4, 5]);

  bodies[2].sleep();
  for (const [index, body] of bodies.entries()) {
    const at =
      follow(start(world.bodies.raw) + BODY_SET.entries) + (index + 2) * BODY_SET.stride + BODY_SET.body;
    expect('BODY.position', floats(at + BODY.position, 3), Object.values(body.translation()));
    expect('BODY.rotation', floats(at + BODY.rotation, 4), Object.values(body.rotation()));
    expect('BODY.linvel', floats(at + BODY.linvel, 3), Object.values(body.linvel()));
    expect('BODY.angvel', floats(at + BODY.angvel, 3), Object.values(body.angvel()));
    expect('BODY.sleeping', byte((at + BODY.sleeping) * 4), Number(body.isSleeping()));
    expect('BODY.enabledByte', byte(at * 4 + BODY.enabledByte), Number(body.isEnabled()));
  }

  const anchor = { x: 0, y: 0, z: 0 };
  const joint = rapier.JointData.spherical(anchor, anchor);
  world.removeMultibodyJoint(world.createMultibodyJoint(joint, bodies[0], bodies[3], true), true);
  expect('MULTIBODY_SET.epoch', word(start(world.multibodyJoints.raw) + MULTIBODY_SET.epoch), 2);

  const { COLLIDER_SET, COLLIDER, SHAPE_VTABLE, JOINT, MANIFOLD, HEIGHTFIELD } = layout;
  const turned = { x: 0, y: 1, z: 0, w: 0 };
  const field = rapier.ColliderDesc.heightfield(1, 1, new Float32Array(4), { x: 3, y: 4, z: 5 });
  world.removeCollider(world.createCollider(field), false);
  const ground = world.createCollider(rapier.ColliderDesc.cuboid(9, 1, 9).setTranslation(0, -99, 0));
  world.createCollider(field.setTranslation(6, 7, 8).setRotation(turned).setEnabled(false));
  const collider = follow(start(world.colliders.raw) + COLLIDER_SET.entries) + COLLIDER_SET.stride;
  expect('COLLIDER.position', floats(collider + COLLIDER.position, 3), [6, 7, 8]);
  expect('COLLIDER.rotation', floats(collider + COLLIDER.rotation, 4), [0, 1, 0, 0]);
  expect('COLLIDER.generation', word(collider + COLLIDER.generation), 1);
  expect('COLLIDER.enabledByte', byte(collider * 4 + COLLIDER.enabledByte), COLLIDER.switchedOff);
  expect('SHAPE_VTABLE.align', word(follow(collider + COLLIDER.vtable) + SHAPE_VTABLE.align), 4);
  // A shape follows two reference counts.
  expect(
    'HEIGHTFIELD.scale',
    floats(follow(collider + COLLIDER.shape) + 2 + HEIGHTFIELD.scale, 3),
    [3, 4, 5],
  );

  const resting = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(0, -97, 0));
  const ball = world.createCollider(rapier.ColliderDesc.ball(1), resting);
  world.step();
  const normals: number[][] = [];
  world.contactPair(ground, ball, (manifold) => {
    normals.push(floats(follow(start(manifold.raw) + 1) + MANIFOLD.localNormal2, 3).map(Math.abs));
  });
  expect('MANIFOLD.localNormal2', normals, [[0, 1, 0]]);

  const { CULLING } = layout;
  const lone = follow(start(world.bodies.raw) + BODY_SET.entries) + 6 * BODY_SET.stride + BODY_SET.body;
  const list = follow(islands + ISLANDS.entries) + word(lone + CULLING.list) * ISLANDS.stride;
  expect('CULLING.list', word(lone + CULLING.list), word(islands + ISLANDS.awake));
  expect(
    'CULLING.placeInList',
    word(follow(list + ISLANDS.handles) + word(lone + CULLING.placeInList) * 2),
    6,
  );
  expect('CULLING.extent', floats(lone + CULLING.extent, 1), [1]);
  const epoch = word(islands + CULLING.awakeEpoch);
  resting.setLinvel(anchor, true);
  world.step();
  expect('CULLING.awakeEpoch', word(islands + CULLING.awakeEpoch) > epoch, true);
  resting.sleep();
  expect('CULLING.secondsAtRest', floats(lone + CULLING.secondsAtRest, 1), [0.5]);
  const recycling = start(world.integrationParameters.raw) + CULLING.recycleDistance;
  expect('CULLING.recycleDistance', floats(recycling, 1), [Math.fround(0.05)]);

  const slider = rapier.JointData.prismatic(anchor, anchor, { x: 1, y: 0, z: 0 });
  const limited =
    start(Object.assign(slider, { limitsEnabled: true, limits: [-1, 2] }).intoRaw()) + JOINT.start;
  expect('JOINT.limits', floats(limited + JOINT.limits, 2), [-1, 2]);
  expect(
    'JOINT.limitStride',
    floats(limited + JOINT.limits + JOINT.limitStride, 1),
    [-3.4028234663852886e38],
  );
  expect('JOINT.lockedAxesByte', byte(limited * 4 + JOINT.lockedAxesByte), 0b111110);
  expect('JOINT.limitedAxesByte', byte(limited * 4 + JOINT.limitedAxesByte), 0b000001);

  const { JOINT_SET } = layout;
  const tethered = bodies.map(() => create(50));
  for (const body of tethered) world.createImpulseJoint(slider, resting, body, true);
  world.step();
  tethered[2]?.setEnabled(false);
  world.step();
  const joints = start(world.impulseJoints.raw);
  const switches = tethered.map((_, index) => {
    const entry = word(follow(joints + JOINT_SET.slots) + index * JOINT_SET.slotStride + JOINT_SET.slotEntry);
    return byte((follow(joints + JOINT_SET.entries) + entry * JOINT_SET.stride) * 4 + JOINT_SET.enabledByte);
  });
  // Between on and off comes the value for a joint that its body has switched off.
  expect('JOINT_SET.enabledByte', switches, [JOINT_SET.on, JOINT_SET.on, JOINT_SET.off - 1, JOINT_SET.on]);

  const shape = new rapier.Ball(1).intoRaw();
  const shared = follow(start(shape) + RAW_SHAPE.shared);
  expect('RAW_SHAPE.shared', word(shared), 1);
  // An allocation starts two words into its chunk.
  const head = word(shared - 2 + CHUNK.head);
  expect('CHUNK.inUse', head & CHUNK.inUse, CHUNK.inUse);
  expect('CHUNK.head', [16, 24].includes(head & ~CHUNK.flags), true);
}
