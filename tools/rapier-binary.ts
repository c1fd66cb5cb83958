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
};
