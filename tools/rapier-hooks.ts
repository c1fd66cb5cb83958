// Opens the parts of Rapier that its JavaScript cannot reach, and fixes two of its functions.
// kernel/physics/rapier/hooks.ts is the other side. The binary has no names, so functions are found by their form.
import binaryen from 'binaryen';
import {
  ACTIVE_HOOKS_BYTE,
  HEIGHTFIELD_RAY_SLOT,
  PENDING_LEAVES_BYTE,
  RECYCLE_DISTANCE_BYTE,
} from './rapier-binary.js';
import { access, findAll, type Node, readTree } from './wasm-tree.js';

const { i32, f32, none, createType } = binaryen;

/** How far outside a triangle a ray still hits it, as a share of its size. */
const TRIANGLE_TOLERANCE = 1e-5;

/** `FILTER_CONTACT_PAIRS` and `FILTER_INTERSECTION_PAIRS`. */
const FILTER_HOOKS = 0b11;

interface WasmFunction extends binaryen.FunctionInfo {
  readonly ref: binaryen.FunctionRef;
}

function only<T>(what: string, found: readonly T[], count = 1): T {
  if (found.length !== count)
    throw new Error(
      `Rapier's binary has ${found.length} of ${what}, not ${count}; review tools/rapier-hooks.ts`,
    );
  return found[0] as T;
}

function functionOf(module: binaryen.Module, name: string): WasmFunction {
  const ref = module.getFunction(name);
  return { ...binaryen.getFunctionInfo(ref), ref };
}

const exported = (module: binaryen.Module, name: string) =>
  functionOf(module, binaryen.getExportInfo(module.getExport(name)).value);

const callsIn = (body: Node) => findAll(body, ({ kind }) => kind === 'Call');

function calleesOf(module: binaryen.Module, body: Node): WasmFunction[] {
  const names = new Set(callsIn(body).map((call) => access<string>(call, 'getTarget')));
  return [...names].map((name) => functionOf(module, name));
}

const withParameters = (functions: readonly WasmFunction[], count: number) =>
  functions.filter(({ params }) => binaryen.expandType(params).length === count);

/** The constant in `x + constant` or `x - constant`. */
function offsetOf(node: Node | undefined): number | undefined {
  const right = node?.kind === 'Binary' ? node.operands[1] : undefined;
  const isInteger = right?.kind === 'Const' && binaryen.getExpressionType(right.ref) === i32;
  return isInteger ? access(right, 'getValueI32') : undefined;
}

/** Exports what `BroadPhaseBvh::set_aabb` is made of, as that function is inlined in the step. */
function openSearchTree(module: binaryen.Module, step: Node): void {
  const leafUpdates = calleesOf(module, step).filter(
    ({ params, body }) => params === createType([i32, i32, i32, f32]) && readTree(body).kind === 'If',
  );
  module.addFunctionExport(only('the update of a leaf', leafUpdates).name, 'updateLeaf');
  const growths = callsIn(step).filter(
    ({ operands }) => operands.length === 1 && offsetOf(operands[0]) === PENDING_LEAVES_BYTE,
  );
  module.addFunctionExport(access(only('the growth of pending leaves', growths), 'getTarget'), 'growHandles');

  const [out, shape, pose, slot] = [0, 1, 2, 3].map((index) => module.local.get(index, i32));
  const operands = [out, shape, pose] as number[];
  const call = module.call_indirect('0', slot as number, operands, createType([i32, i32, i32]), none);
  module.addFunction('computeAabb', createType([i32, i32, i32, i32]), none, [], call);
  module.addFunctionExport('computeAabb', 'computeAabb');
}

/** Rapier would reuse no contacts of a collider with any hook. This leaves the contact hook out of that test. */
function recycleHookedPairs(module: binaryen.Module, collide: Node): void {
  const loadsHooks = (node: Node) => node.kind === 'Load' && access(node, 'getOffset') === ACTIVE_HOOKS_BYTE;
  const joinsHooks = (node?: Node) => node?.kind === 'Binary' && node.operands.every(loadsHooks);
  const test = only(
    'the test of hooks before recycling',
    findAll(collide, ({ kind, operands }) => kind === 'Binary' && joinsHooks(operands[1])),
  );
  access(test, 'setRight', module.i32.and(access(test, 'getRight'), module.i32.const(FILTER_HOOKS)));
}

/** The local that holds how far the present pair may move before its contacts are found again. */
function recycleDistanceLocal(collide: Node): number {
  const chosen = findAll(
    collide,
    (node) => node.kind === 'Store' && access(node, 'getOffset') === RECYCLE_DISTANCE_BYTE,
  ).flatMap(({ operands: [, value] }) =>
    value?.kind === 'Select' && binaryen.getExpressionType(value.ref) === f32
      ? value.operands.slice(0, 1)
      : [],
  );
  return access(only("a pair's recycle distance", chosen), 'getIndex');
}

/** Rapier's JavaScript has no `modify_solver_contacts` hook, so its two calls go to the host instead.
 * The host is also given the pair's recycle distance, and returns the one to use. */
function openContacts(module: binaryen.Module, step: Node): void {
  const collide = readTree(
    only('the detection of collisions', withParameters(calleesOf(module, step), 19)).body,
  );
  recycleHookedPairs(module, collide);
  const distance = recycleDistanceLocal(collide);
  const isHook = ({ kind, operands }: Node) =>
    kind === 'CallIndirect' &&
    operands.length === 3 &&
    offsetOf(operands[1]) !== undefined &&
    operands[2]?.kind === 'LocalGet';
  const blocks = findAll(collide, ({ operands }) => operands.some(isHook));
  only('the contact hook', blocks, 2);
  module.addFunctionImport('modifyContacts', 'sametick', 'modifyContacts', createType([i32, f32]), f32);
  for (const block of blocks) {
    const index = block.operands.findIndex(isHook);
    const context = block.operands[index]?.operands[1] as Node;
    const call = module.call('modifyContacts', [context.ref, module.local.get(distance, f32)], f32);
    access(block, 'setChildAt', index, module.local.set(distance, call));
  }
}

/** Rounding lets a ray miss both triangles at an edge, so each test of a barycentric bound gets some slack. */
function widenTriangles(module: binaryen.Module, heightfieldRay: WasmFunction): void {
  const candidates = calleesOf(module, readTree(heightfieldRay.body));
  const body = readTree(only('the test of a triangle', withParameters(candidates, 5)).body);
  const isAbs = (node?: Node) => node?.kind === 'Unary' && access(node, 'getOp') === binaryen.AbsFloat32;
  const setsScale = ({ kind, operands }: Node) => kind === 'LocalSet' && isAbs(operands[0]);
  const block = only(
    "a triangle's scale",
    findAll(body, ({ operands }) => operands.some(setsScale)),
  );
  const at = block.operands.findIndex(setsScale);
  const scale = access(block.operands[at] as Node, 'getIndex');
  const exits = findAll(
    block.operands[at + 1] as Node,
    ({ kind, operands }) => kind === 'Break' && operands.length > 0,
  );
  only("a triangle's bounds", exits, 8);
  for (const exit of exits) {
    const test = exit.operands[0] as Node;
    const sign = access(test, 'getOp') === binaryen.LtFloat32 ? -1 : 1;
    const slack = module.f32.mul(module.local.get(scale, f32), module.f32.const(sign * TRIANGLE_TOLERANCE));
    access(test, 'setRight', module.f32.add(access(test, 'getRight'), slack));
  }
}

/** Every ray at a heightfield goes to the host, which may call the original. */
function openHeightfieldRays(module: binaryen.Module, { ref, params, vars, body }: WasmFunction): void {
  module.addFunction('castHeightfieldRay', params, none, vars, body);
  module.addFunctionExport('castHeightfieldRay', 'castHeightfieldRay');
  module.addFunctionImport('onHeightfieldRay', 'sametick', 'onHeightfieldRay', params, none);
  const operands = binaryen.expandType(params).map((type, index) => module.local.get(index, type));
  const { Function: functions } = binaryen as unknown as {
    Function: { setBody(ref: number, body: number): void };
  };
  functions.setBody(ref, module.call('onHeightfieldRay', operands, none));
}

/** Rapier calls a joint spherical if its three angles are locked, where it should be its three offsets. */
function fixJointTypes(module: binaryen.Module): void {
  const offsets = 0b000111;
  const angles = 0b111000;
  const firstKnownMask = 55;
  const mask = () => module.local.get(0, i32);
  const is = (value: number) => module.i32.eq(mask(), module.i32.const(value));
  const other = module.i32.xor(mask(), module.i32.const(offsets | angles));
  const swap = module.select(module.i32.or(is(offsets), is(angles)), other, mask());
  module.addFunction('swapLockedAxes', i32, i32, [], swap);
  for (const set of ['rawimpulsejointset', 'rawmultibodyjointset']) {
    const body = readTree(exported(module, `${set}_jointType`).body);
    const lookUp = only(
      "a joint's type",
      findAll(body, (node) => offsetOf(node) === firstKnownMask),
    );
    access(lookUp, 'setLeft', module.call('swapLockedAxes', [access(lookUp, 'getLeft')], i32));
  }
}

/** Runs before the write barriers are added. */
export function addHooks(module: binaryen.Module): void {
  const entry = readTree(exported(module, 'rawphysicspipeline_stepWithEvents').body);
  const step = readTree(only('the step', withParameters(calleesOf(module, entry), 16)).body);
  openSearchTree(module, step);
  openContacts(module, step);

  // The table's first slot is empty.
  const { data } = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  const heightfieldRay = functionOf(module, data[HEIGHTFIELD_RAY_SLOT - 1] as string);
  widenTriangles(module, heightfieldRay);
  openHeightfieldRays(module, heightfieldRay);
  fixJointTypes(module);
}
