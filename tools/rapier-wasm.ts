import binaryen from 'binaryen';
import { access, findAll, type Node, readTree } from './wasm-tree.js';
import { addBarriers, addRangeMarker } from './write-barrier.js';

const { i32 } = binaryen;

function changed(what: string): Error {
  return new Error(`Rapier's binary no longer has ${what}; review tools/rapier-wasm.ts`);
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

/** The profiler's clock reads 0, so no wall time lands in the heap. */
function stopClock(module: binaryen.Module): void {
  // wasm-bindgen's object table reserves this slot for `true`: it is defined and never freed.
  const reservedSlot = 1026;
  for (const { name, base, params, results } of listFunctions(module)) {
    if (!base || !/^__wbg_(now|performance|static_accessor)_/.test(base)) continue;
    module.removeFunction(name);
    module.addFunction(
      name,
      params,
      results,
      [],
      results === binaryen.f64 ? module.f64.const(0) : module.i32.const(reservedSlot),
    );
  }
}

/** JavaScript writes to the heap only in what it gets from the exported `malloc(size, align)`. */
function markAllocations(module: binaryen.Module): void {
  const exported = '__wbindgen_export3';
  const { name, params, results } = binaryen.getFunctionInfo(
    module.getFunction(binaryen.getExportInfo(module.getExport(exported)).value),
  );
  if (binaryen.expandType(params).length !== 2 || results !== i32) throw changed(`malloc as ${exported}`);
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
  module.removeExport(exported);
  module.addFunctionExport('markedMalloc', exported);
}

/** Makes Rapier's heap a value that can be copied back, at the cost of what changed. */
export function patchWasm(original: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(original);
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
