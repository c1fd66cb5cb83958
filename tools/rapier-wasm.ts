import binaryen from 'binaryen';
import { ALLOWED_IMPORTS, CLOCK_IMPORTS, MALLOC_EXPORT, RESERVED_OBJECT_SLOT } from './rapier-binary.js';
import { addHooks } from './rapier-hooks.js';
import { access, findAll, type Node, readTree } from './wasm-tree.js';
import { addBarriers, addRangeMarker } from './write-barrier.js';

const { i32 } = binaryen;

function changed(what: string): Error {
  return new Error(
    `Rapier's binary no longer has ${what}; review tools/rapier-binary.ts and tools/rapier-wasm.ts`,
  );
}

function listFunctions(module: binaryen.Module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) => {
    const ref = module.getFunctionByIndex(index);
    return { ...binaryen.getFunctionInfo(ref), ref };
  });
}

/** The allocator asks the host for pages, so a restore can hand the same ones out again. */
function redirectGrowth(module: binaryen.Module, bodies: readonly Node[]): void {
  const [parent, ...others] = bodies.flatMap((body) =>
    findAll(body, ({ operands }) => operands.some(({ kind }) => kind === 'MemoryGrow')),
  );
  if (parent?.kind !== 'LocalSet' || others.length > 0) throw changed('exactly one memory.grow');
  module.addFunctionImport('extend', 'sametick', 'extend', i32, i32);
  access(parent, 'setValue', module.call('extend', [access(parent.operands[0] as Node, 'getDelta')], i32));
}

/** An import's name without wasm-bindgen's prefix and hash. */
const plainName = (base: string) => base.replace(/^(__wbg_|__wbindgen_)+|_[0-9a-f]{16}$/g, '');

export function checkImports(imports: readonly string[]): void {
  const names = imports.map(plainName);
  const missing = CLOCK_IMPORTS.find((name) => !names.includes(name));
  if (missing) throw changed(`the clock import ${missing}`);
  const unknown = names.find((name) => !CLOCK_IMPORTS.includes(name) && !ALLOWED_IMPORTS.includes(name));
  if (unknown)
    throw new Error(
      `Rapier's binary has a new import, ${unknown}; if it is deterministic, allow it in tools/rapier-binary.ts`,
    );
}

/** The profiler's clock reads 0, so no wall time lands in the heap. */
function stopClock(module: binaryen.Module): void {
  for (const { name, base, params, results } of listFunctions(module)) {
    if (!base || !CLOCK_IMPORTS.includes(plainName(base))) continue;
    module.removeFunction(name);
    module.addFunction(
      name,
      params,
      results,
      [],
      results === binaryen.f64 ? module.f64.const(0) : module.i32.const(RESERVED_OBJECT_SLOT),
    );
  }
}

/** Marks the pages that JavaScript is about to write to. */
function markAllocations(module: binaryen.Module): void {
  const { name, params, results } = binaryen.getFunctionInfo(
    module.getFunction(binaryen.getExportInfo(module.getExport(MALLOC_EXPORT)).value),
  );
  if (binaryen.expandType(params).length !== 2 || results !== i32)
    throw changed(`malloc as ${MALLOC_EXPORT}`);
  const get = (index: number) => module.local.get(index, i32);
  const marking = module.call(
    'markRange',
    [module.local.tee(2, module.call(name, [get(0), get(1)], i32), i32), get(0)],
    i32,
  );
  module.addFunction(
    'markedMalloc',
    params,
    i32,
    [i32],
    module.block(null, [module.drop(marking), get(2)], i32),
  );
  module.removeExport(MALLOC_EXPORT);
  module.addFunctionExport('markedMalloc', MALLOC_EXPORT);
}

/** Makes Rapier's heap a value that can be copied back, at the cost of what changed. */
export function patchWasm(original: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(original);
  checkImports(listFunctions(module).flatMap(({ base }) => base || []));
  // With every feature on, the writer would use encodings that the original does not need.
  const { MutableGlobals, NontrappingFPToInt, SIMD128, BulkMemory, SignExt, Multivalue, BulkMemoryOpt } =
    binaryen.Features as unknown as Record<string, number>;
  const features = [
    MutableGlobals,
    NontrappingFPToInt,
    SIMD128,
    BulkMemory,
    SignExt,
    Multivalue,
    BulkMemoryOpt,
  ];
  module.setFeatures(features.reduce((all: number, feature) => all | (feature ?? 0), 0));

  // Nothing is restored from Rapier's own format, and reading it takes a twentieth of the download.
  module.removeExport('rawserializationpipeline_deserializeAll');
  module.runPasses(['remove-unused-module-elements']);
  addHooks(module);

  const functions = listFunctions(module).flatMap(({ ref, body }) =>
    body ? [{ ref, body: readTree(body) }] : [],
  );
  const bodies = functions.map(({ body }) => body);
  const globals = bodies
    .flatMap((body) => findAll(body, ({ kind }) => kind === 'GlobalGet'))
    .map((node) => access<string>(node, 'getName'));
  if (new Set(globals).size !== 1) throw changed('the stack pointer as the only global that it reads');
  addRangeMarker(module);
  for (const { ref, body } of functions) addBarriers(module, ref, body);
  markAllocations(module);
  redirectGrowth(module, bodies);
  stopClock(module);

  if (!module.validate()) throw new Error('the patched Rapier binary is invalid');
  const patched = module.emitBinary();
  module.dispose();
  return patched;
}
