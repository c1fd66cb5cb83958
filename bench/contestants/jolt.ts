// The multithreaded build is Jolt's only one with SIMD. It runs here on one thread, as Rapier does.
import initJolt from 'jolt-physics/wasm-compat-multithread';
import { race } from '../measure.js';
import { hop, type Point, ROLLBACK_TICKS, type Scene, SETTLE_TICKS } from '../scenes.js';
import { poseHash } from './pose-hash.js';
import type { Entrant } from './rapier.js';

type Jolt = Awaited<ReturnType<typeof initJolt>>;
export const STATIC = 0;
export const MOVING = 1;

let loading: Promise<Jolt> | undefined;

/** Once for the process, as each copy starts a pool of idle threads that takes 400 MB. */
export const loadJolt = (): Promise<Jolt> => (loading ??= initJolt());

export function createInterface(Jolt: Jolt, bodies: number) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING])
    layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = 0;
  settings.mMaxBodies = bodies + 16;
  settings.mMaxContactConstraints = 20_000;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new Jolt.JoltInterface(settings);
}

/** Jolt's heap is fixed at 128 MB, which is too small to build more than this at once. */
const MESH_TRIANGLES = 128_000;

export function meshShapes(Jolt: Jolt, [vertices, indices]: NonNullable<Scene['mesh']>) {
  const points = new Jolt.VertexList();
  const triangles = new Jolt.IndexedTriangleList();
  points.resize(vertices.length / 3);
  for (let at = 0; at < vertices.length; at += 3)
    Object.assign(points.at(at / 3), { x: vertices[at], y: vertices[at + 1], z: vertices[at + 2] });
  const shapes = Array.from({ length: Math.ceil(indices.length / 3 / MESH_TRIANGLES) }, (_, index) => {
    const part = indices.subarray(index * MESH_TRIANGLES * 3, (index + 1) * MESH_TRIANGLES * 3);
    triangles.resize(part.length / 3);
    for (const [at, corner] of part.entries()) {
      const triangle = triangles.at(Math.floor(at / 3));
      triangle.set_mIdx(at % 3, corner);
      triangle.mMaterialIndex = 0;
    }
    const settings = new Jolt.MeshShapeSettings(points, triangles, new Jolt.PhysicsMaterialList());
    const shape = settings.Create().Get();
    shape.AddRef();
    Jolt.destroy(settings);
    return shape;
  });
  Jolt.destroy(points);
  Jolt.destroy(triangles);
  return shapes;
}

/** Jolt with its own SaveState and RestoreState, once a frame. It cannot restore across a spawn. */
export async function jolt(scene: Scene): Promise<Entrant> {
  const Jolt = await loadJolt();
  const engine = createInterface(Jolt, scene.cubes.length + scene.fixed.length);
  const system = engine.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const add = (shape: InstanceType<Jolt['Shape']>, at: Point, moving: boolean) => {
    const motion = moving ? Jolt.EMotionType_Dynamic : Jolt.EMotionType_Static;
    const settings = new Jolt.BodyCreationSettings(
      shape,
      new Jolt.RVec3(...at),
      Jolt.Quat.prototype.sIdentity(),
      motion,
      moving ? MOVING : STATIC,
    );
    Object.assign(settings, { mAllowSleeping: false, mFriction: 0.5 });
    const body = bodies.CreateBody(settings);
    Jolt.destroy(settings);
    bodies.AddBody(body.GetID(), moving ? Jolt.EActivation_Activate : Jolt.EActivation_DontActivate);
    return body;
  };
  const box = (half: Point) => new Jolt.BoxShape(new Jolt.Vec3(...half), 0.05);
  for (const { at, half } of scene.fixed) add(box(half), at, false);
  const meshes = scene.mesh ? meshShapes(Jolt, scene.mesh) : [];
  for (const shape of meshes) add(shape, [0, 0, 0], false);
  const cubeShape = box([0.5, 0.5, 0.5]);
  const cubes = scene.cubes.map((at) => add(cubeShape, at, true));
  system.OptimizeBroadPhase();

  let tick = 0;
  const push = new Jolt.Vec3(0, 0, 0);
  const step = (pressed: boolean) => {
    const { cube, impulse } = hop(tick++, pressed, cubes.length);
    // Jolt's default density is 1,000 times Rapier's.
    push.SetY(impulse * 1000);
    cubes[cube]?.AddImpulse(push);
    engine.Step(1 / 60, 1);
  };
  while (tick < SETTLE_TICKS) step(false);

  const moving = new Set(cubes.map((body) => Jolt.getPointer(body)));
  const always = () => true;
  const onlyMoving = Object.assign(new Jolt.StateRecorderFilterJS(), {
    ShouldSaveBody: (body: number) => moving.has(body),
    ShouldSaveConstraint: always,
    ShouldSaveContact: always,
    ShouldRestoreContact: always,
  });
  const recorder = new Jolt.StateRecorderImpl();
  let savedTick = 0;
  const save = (filtered: boolean) => {
    recorder.Clear();
    if (filtered) system.SaveState(recorder, Jolt.EStateRecorderState_All, onlyMoving);
    else system.SaveState(recorder);
    savedTick = tick;
  };
  const restore = () => {
    recorder.Rewind();
    if (!system.RestoreState(recorder)) throw new Error('Jolt could not restore its state');
    tick = savedTick;
  };
  // Leaving static bodies out costs a call into JavaScript for each. Jolt gets whichever way is faster.
  const [whole, filtered] = race(
    [false, true].map((way) => ({ name: '', run: () => [save(way), restore()] })),
    0,
  );
  const useFilter = (filtered?.median ?? 0) < (whole?.median ?? 0);
  save(useFilter);

  return {
    name: 'Jolt',
    run() {
      restore();
      for (let ahead = 0; ahead < ROLLBACK_TICKS; ahead++) {
        step(savedTick % 2 === 0);
        let hash = 0;
        for (const body of cubes) {
          const at = body.GetPosition();
          const turn = body.GetRotation();
          hash = poseHash(
            hash,
            at.GetX(),
            at.GetY(),
            at.GetZ(),
            turn.GetX(),
            turn.GetY(),
            turn.GetZ(),
            turn.GetW(),
          );
        }
        if (ahead === 0) save(useFilter);
      }
    },
    awake: () => system.GetNumActiveBodies(Jolt.EBodyType_RigidBody),
    dispose() {
      Jolt.destroy(recorder);
      Jolt.destroy(engine);
      for (const shape of meshes) shape.Release();
    },
  };
}
