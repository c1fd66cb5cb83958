// A level in Jolt, with `CharacterVirtual` driven as its samples drive it.
import { createInterface, loadJolt, MOVING, meshShapes, STATIC } from '../contestants/jolt.js';
import type { Point } from '../scenes.js';
import { CAPSULE, DT, fallOf, type Level, OPTIONS, placeOf, rotationOf } from './course.js';
import type { Runner } from './runners.js';

export async function joltRunner(level: Level): Promise<Runner> {
  const Jolt = await loadJolt();
  const engine = createInterface(Jolt, level.boxes.length + level.meshes.length + level.walkers.length);
  const system = engine.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const upright = new Jolt.Quat(0, 0, 0, 1);
  const add = (shape: InstanceType<typeof Jolt.Shape>, at: Point, rotation = upright, moves = false) => {
    const motion = moves ? Jolt.EMotionType_Kinematic : Jolt.EMotionType_Static;
    const settings = new Jolt.BodyCreationSettings(
      shape,
      new Jolt.RVec3(...at),
      rotation,
      motion,
      moves ? MOVING : STATIC,
    );
    const body = bodies.CreateBody(settings);
    bodies.AddBody(body.GetID(), moves ? Jolt.EActivation_Activate : Jolt.EActivation_DontActivate);
    Jolt.destroy(settings);
    return body;
  };
  for (const [vertices, indices] of level.meshes)
    for (const shape of meshShapes(Jolt, [vertices, indices])) add(shape, [0, 0, 0]);
  const moving = level.boxes.flatMap((box) => {
    const { x, y, z, w } = rotationOf(box);
    const body = add(
      new Jolt.BoxShape(new Jolt.Vec3(...box.half), 0),
      box.at,
      new Jolt.Quat(x, y, z, w),
      Boolean(box.speed),
    );
    return box.speed ? [{ box, body }] : [];
  });

  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(CAPSULE.halfHeight, CAPSULE.radius);
  // An inner body lets characters meet each other.
  settings.mInnerBodyShape = settings.mShape;
  settings.mInnerBodyLayer = MOVING;
  settings.mMaxSlopeAngle = OPTIONS.maxSlope;
  settings.mCharacterPadding = OPTIONS.offset;
  settings.mMass = OPTIONS.mass;
  settings.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), CAPSULE.halfHeight);
  // Jolt adds the padding to a character's position.
  const characters = level.walkers.map((walker) => {
    const [x, y, z] = walker.start;
    const character = new Jolt.CharacterVirtual(
      settings,
      new Jolt.RVec3(x, y - OPTIONS.offset, z),
      upright,
      system,
    );
    return { walker, character, fall: 0 };
  });
  system.OptimizeBroadPhase();

  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp = new Jolt.Vec3(0, OPTIONS.stepHeight, 0);
  update.mStickToFloorStepDown = new Jolt.Vec3(0, -OPTIONS.snapToGround, 0);
  const filters = [
    new Jolt.DefaultBroadPhaseLayerFilter(engine.GetObjectVsBroadPhaseLayerFilter(), MOVING),
    new Jolt.DefaultObjectLayerFilter(engine.GetObjectLayerPairFilter(), MOVING),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
    engine.GetTempAllocator(),
  ] as const;
  const gravity = new Jolt.Vec3(0, -20, 0);
  const velocity = new Jolt.Vec3();
  const target = new Jolt.RVec3();
  let tick = 0;
  return {
    name: 'Jolt',
    run() {
      for (const { box, body } of moving) {
        const { x, y, z } = placeOf(box, tick);
        target.Set(x, y, z);
        body.MoveKinematic(target, upright, DT);
      }
      for (const each of characters) {
        const { walker, character } = each;
        const grounded = character.GetGroundState() === Jolt.EGroundState_OnGround;
        const [x, z] = walker.velocity(tick);
        each.fall = fallOf(walker, tick, each.fall, grounded);
        const carried = grounded && moving.length > 0 ? character.GetGroundVelocity().GetX() : 0;
        // On the ground it needs no push downwards, which would make it creep down a ramp.
        velocity.Set(x + carried, grounded ? Math.max(0, each.fall) : each.fall, z);
        character.SetLinearVelocity(velocity);
        character.ExtendedUpdate(DT, gravity, update, ...filters);
      }
      engine.Step(DT, 1);
      tick++;
    },
    positions: () =>
      characters.map(({ character }): Point => {
        const at = character.GetPosition();
        return [at.GetX(), at.GetY() + OPTIONS.offset, at.GetZ()];
      }),
    dispose() {
      for (const { character } of characters) Jolt.destroy(character);
      Jolt.destroy(engine);
    },
  };
}
