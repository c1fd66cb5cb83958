// Every assumption about the binary of Rapier 0.21.0, alike in both builds. The build stops if one does not hold:
// rapier-wasm.ts checks the code as it patches it, and rapier-checks.ts checks the layout in a running world.

/** The profiler's way to the clock. Each is replaced by a constant. */
export const CLOCK_IMPORTS = [
  'now',
  'performance',
  'static_accessor_GLOBAL',
  'static_accessor_GLOBAL_THIS',
  'static_accessor_SELF',
  'static_accessor_WINDOW',
];

/** The rest pass values and callbacks. A new import could bring in the host's maths, clock or randomness. */
export const ALLOWED_IMPORTS = [
  'bind',
  'boolean_get',
  'call',
  'generic',
  'is_function',
  'is_undefined',
  'length',
  'new_from_slice',
  'new_with_length',
  'number_get',
  'object_clone_ref',
  'object_drop_ref',
  'prototypesetcall',
  'rawcontactforceevent_new',
  'rawraycolliderintersection_new',
  'rawshape_unwrap',
  'rawsoftbodytearevent_new',
  'set',
  'set_index',
  'throw',
];

/** `malloc(size, align)`. JavaScript writes to the heap only in what it gets from there. */
export const MALLOC_EXPORT = '__wbindgen_export3';

/** wasm-bindgen's object table reserves this slot for `true`: it is defined and never freed. */
export const RESERVED_OBJECT_SLOT = 1026;

/** The slot of `HeightField::cast_local_ray_and_get_normal` in the table of functions. */
export const HEIGHTFIELD_RAY_SLOT = 633;

/** The offset of `BroadPhaseBvh::pending_set_aabb`. */
export const PENDING_LEAVES_BYTE = 252;

/** The offsets of a collider's `active_hooks`, and of how far a pair may move before its contacts are found again. */
export const ACTIVE_HOOKS_BYTE = 148;
export const RECYCLE_DISTANCE_BYTE = 100;

/** The kernel reads these as generated/rapier-layout.js. Offsets are in 4-byte words, unless named as bytes. */
export const LAYOUT = {
  HEAP: {
    /** Below this lies the shadow stack, and at its far end the marks of written pages. */
    stackTopBytes: 0x100000,
    /** One mark stands for a page of 4 KB. */
    pageBits: 12,
  },
  /** dlmalloc's header: the chunk's size, with flags in its low bits. */
  CHUNK: { head: 1, flags: 7, inUse: 2 },
  /** A raw shape points to the shared shape, which starts with its reference count. */
  RAW_SHAPE: { shared: 1 },
  BODY_SET: { entries: 122, stride: 116, body: 4 },
  BODY: { rotation: 0, position: 4, sleeping: 28, linvel: 70, angvel: 73, enabledByte: 438 },
  ISLANDS: { hasAwake: 2, awake: 3, entries: 79, stride: 3, handles: 1, count: 2 },
  /** Rapier lists the solver's contacts again whenever this counter has changed. */
  MULTIBODY_SET: { epoch: 20 },
  COLLIDER_SET: { entries: 4, stride: 60 },
  COLLIDER: {
    rotation: 16,
    position: 20,
    shape: 30,
    vtable: 31,
    generation: 56,
    enabledByte: 182,
    switchedOff: 2,
  },
  /** What characters read of a collider and a body. The tests in test/kernel/character fail if one is wrong. */
  COLLIDER_FIELDS: { hasParent: 0, poseOnBody: 4, parent: 12, hooks: 37, groups: 39, sensorByte: 208 },
  BODY_FIELDS: { nextPose: 8, center: 54, typeByte: 437 },
  /** What culling reads and writes: four fields of a body, one of the islands and one of the integration parameters. */
  CULLING: { secondsAtRest: 27, list: 32, placeInList: 33, extent: 61, awakeEpoch: 106, recycleDistance: 17 },
  SHAPE_VTABLE: { align: 2, computeAabb: 27 },
  /** A raw joint, before it is in a set. */
  JOINT: { start: 4, limits: 20, limitStride: 3, lockedAxesByte: 328, limitedAxesByte: 329 },
  /** A slot leads from a joint's handle to its entry. */
  JOINT_SET: {
    slots: 33,
    slotStride: 3,
    slotEntry: 2,
    entries: 18,
    stride: 108,
    enabledByte: 332,
    on: 0,
    off: 2,
  },
  MANIFOLD: { localNormal2: 26 },
  HEIGHTFIELD: { scale: 10 },
  // The rest can be seen only from inside a call. The tests in test/gameplay fail if one is wrong.
  VEC: { capacity: 0, items: 1, length: 2 },
  BROAD_PHASE: { tree: 29, pending: 65 },
  HOOK_CONTEXT: { collider1: 8, collider2: 10, manifold: 12, contacts: 13, normal: 14 },
  SOLVER_CONTACT: { point1: 0, point2: 3, distance: 6, stride: 12 },
  RAY: { direction: 3, size: 6 },
  RAY_HIT: { time: 2, size: 7, none: 0xffffffff },
};
