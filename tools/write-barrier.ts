// Makes a binary mark the 4 KB pages that it writes to, so that a snapshot copies only those. kernel/physics/heap/pages.ts reads the marks.
// A page's mark is the byte whose address is the page's number: the far end of the shadow stack.
// A mark stands for its page and the next, so one covers every field behind a pointer.
import binaryen from 'binaryen';
import { LAYOUT } from './rapier-binary.js';
import { access, findAll, type Node } from './wasm-tree.js';

const PAGE_BITS = LAYOUT.HEAP.pageBits;
const WIDEST_STORE = 16;
const { i32 } = binaryen;

/** By local: why a write through it needs no mark at this point. */
type Facts = Map<number, 'stack' | 'marked'>;

const common = (a: Facts, b: Facts): Facts =>
  new Map([...a].filter(([local, fact]) => b.get(local) === fact));
const localOf = (node: Node) =>
  node.kind === 'LocalGet' || node.kind === 'LocalSet' ? access(node, 'getIndex') : undefined;

function mark(module: binaryen.Module, address: binaryen.ExpressionRef): binaryen.ExpressionRef {
  return module.i32.store8(0, 1, module.i32.shr_u(address, module.i32.const(PAGE_BITS)), module.i32.const(1));
}

/** Adds `markRange(start, size)`, which returns `size`. */
export function addRangeMarker(module: binaryen.Module): void {
  const { local, i32: int } = module;
  const start = () => local.get(0, i32);
  const size = () => local.get(1, i32);
  const done = () => local.get(2, i32);
  const more = int.lt_u(local.tee(2, int.add(done(), int.const(1 << PAGE_BITS)), i32), size());
  const loop = module.loop(
    'next',
    module.block(null, [mark(module, int.add(start(), done())), module.br('next', more)]),
  );
  module.addFunction(
    'markRange',
    binaryen.createType([i32, i32]),
    i32,
    [i32],
    module.block(null, [loop, size()], i32),
  );
}

/** Marks the writes of one function, but for those to its stack frame and those that an earlier mark covers. */
export function addBarriers(module: binaryen.Module, owner: binaryen.FunctionRef, body: Node): void {
  const { _BinaryenFunctionAddVar: addVar } = binaryen as unknown as {
    _BinaryenFunctionAddVar(owner: number, type: binaryen.Type): number;
  };
  let facts: Facts = new Map();
  /** By label: what holds on every branch to it so far. */
  const arriving = new Map<string, Facts>();
  let scratch: number | undefined;

  /** The stack pointer is the only mutable global. */
  function isOnStack(node: Node): boolean {
    const [left, right] = node.operands as [Node, Node];
    if (node.kind !== 'Binary')
      return node.kind === 'GlobalGet' || facts.get(localOf(node) ?? -1) === 'stack';
    return (
      right.kind === 'Const' &&
      [binaryen.AddInt32, binaryen.SubInt32].includes(access(node, 'getOp')) &&
      isOnStack(left)
    );
  }

  function store(node: Node, address: Node): void {
    const offset = access(node, 'getOffset');
    const near = offset + WIDEST_STORE <= 1 << PAGE_BITS;
    const local = localOf(address);
    if (isOnStack(address) || (near && facts.has(local ?? -1))) return;
    if (near && local !== undefined) facts.set(local, 'marked');
    if (local === undefined) scratch ??= addVar(owner, i32);
    const kept = local ?? (scratch as number);
    const base = local === undefined ? module.local.tee(kept, address.ref, i32) : address.ref;
    const marking = mark(module, near ? base : module.i32.add(base, module.i32.const(offset)));
    access(node, 'setPtr', module.block(null, [marking, module.local.get(kept, i32)], i32));
  }

  function range(node: Node, start: Node, size: Node): void {
    const kept = addVar(owner, i32);
    access(node, 'setDest', module.local.tee(kept, start.ref, i32));
    access(node, 'setSize', module.call('markRange', [module.local.get(kept, i32), size.ref], i32));
  }

  function branches(condition: Node, arms: readonly (Node | undefined)[]): void {
    visit(condition);
    const before = facts;
    const after = arms.map((arm) => {
      facts = new Map(before);
      if (arm) visit(arm);
      return facts;
    });
    facts = after.reduce(common);
  }

  function arrive(label: string): void {
    arriving.set(label, common(facts, arriving.get(label) ?? facts));
  }

  function visit(node: Node): void {
    const { kind, operands } = node;
    const [first, second, third] = operands as [Node, Node, Node];
    if (kind === 'If') {
      branches(first, [second, third]);
      return;
    }
    if (kind === 'Loop')
      for (const set of findAll(node, (each) => each.kind === 'LocalSet'))
        facts.delete(access(set, 'getIndex'));
    for (const operand of operands) {
      visit(operand);
      if (operand !== first) continue;
      // The address is taken before the value, which may change the local that it came from.
      if (kind === 'Store' || (kind === 'SIMDLoadStoreLane' && access<boolean>(node, 'isStore')))
        store(node, first);
      else if ((kind === 'MemoryCopy' || kind === 'MemoryFill') && !isOnStack(first))
        range(node, first, third);
    }
    if (kind === 'LocalSet')
      isOnStack(first)
        ? facts.set(access(node, 'getIndex'), 'stack')
        : facts.delete(access(node, 'getIndex'));
    else if (kind === 'Break') arrive(access<string>(node, 'getName'));
    else if (kind === 'Switch')
      for (const label of [...access<string[]>(node, 'getNames'), access<string>(node, 'getDefaultName')])
        arrive(label);
    else if (kind === 'Block') facts = common(facts, arriving.get(access<string>(node, 'getName')) ?? facts);
  }

  visit(body);
}
