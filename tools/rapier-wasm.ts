import binaryen from 'binaryen';

const CHILDREN = ['children', 'operands', 'condition', 'ifTrue', 'ifFalse', 'body', 'value', 'left', 'right', 'ptr'];

/** Finds each `local.tee (memory.grow pages)` below an expression. */
function findGrowths(expression: number, found: { parent: number; pages: number }[], parent = 0): void {
  const id = binaryen.getExpressionId(expression);
  if ([binaryen.ConstId, binaryen.UnreachableId, binaryen.NopId].includes(id)) return;
  const info = binaryen.getExpressionInfo(expression) as unknown as Record<string, number | number[] | undefined>;
  if (id === binaryen.MemoryGrowId) found.push({ parent, pages: info.delta as number });
  for (const child of CHILDREN.flatMap((key) => info[key] ?? [])) if (child) findGrowths(child, found, expression);
}

/**
 * Two changes make Rapier's heap a value that can be copied back:
 * the allocator asks the host for pages, so a restore can hand the same ones out again,
 * and the profiler's clock reads 0, so no wall time lands in the heap.
 */
export function patchWasm(original: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(original);
  module.setFeatures(binaryen.Features.All);
  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) =>
    binaryen.getFunctionInfo(module.getFunctionByIndex(index)),
  );

  const growing = functions.filter(({ body }) => body && binaryen.emitText(body).includes('(memory.grow'));
  const growths: { parent: number; pages: number }[] = [];
  for (const { body } of growing) findGrowths(body, growths);
  const [growth] = growths;
  if (!growth || growing.length !== 1 || growths.length !== 1 || binaryen.getExpressionId(growth.parent) !== binaryen.LocalSetId)
    throw new Error("Rapier's binary no longer has exactly one memory.grow; review tools/rapier-wasm.ts");
  module.addFunctionImport('extend', 'sametick', 'extend', binaryen.i32, binaryen.i32);
  const { LocalSet } = binaryen as unknown as { LocalSet: { setValue(set: number, value: number): void } };
  LocalSet.setValue(growth.parent, module.call('extend', [growth.pages], binaryen.i32));

  // wasm-bindgen's object table reserves this slot for `true`: it is defined and never freed.
  const reservedSlot = 1026;
  for (const { name, base, params, results } of functions) {
    if (!base || !/^__wbg_(now|performance|static_accessor)_/.test(base)) continue;
    module.removeFunction(name);
    const constant = results === binaryen.f64 ? module.f64.const(0) : module.i32.const(reservedSlot);
    module.addFunction(name, params, results, [], constant);
  }

  // With every feature on, the writer would use encodings that the original does not need.
  const { MutableGlobals, NontrappingFPToInt, SIMD128, BulkMemory, SignExt, Multivalue, BulkMemoryOpt } =
    binaryen.Features as unknown as Record<string, number>;
  const features = [MutableGlobals, NontrappingFPToInt, SIMD128, BulkMemory, SignExt, Multivalue, BulkMemoryOpt];
  module.setFeatures(features.reduce((all: number, feature) => all | (feature ?? 0), 0));
  if (!module.validate()) throw new Error('the patched Rapier binary is invalid');
  const patched = module.emitBinary();
  module.dispose();
  return patched;
}
