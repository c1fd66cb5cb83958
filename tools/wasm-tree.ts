// A function's code as a tree, with each node's operands in the order in which they run.
import binaryen from 'binaryen';

const OPERANDS = {
  Const: '',
  LocalGet: '',
  GlobalGet: '',
  MemorySize: '',
  Nop: '',
  Unreachable: '',

  Block: 'Children',
  Loop: 'Body',
  If: 'Condition IfTrue IfFalse',
  Break: 'Value Condition',
  Switch: 'Value Condition',

  Call: 'Operands',
  CallIndirect: 'Operands Target',
  Return: 'Value',
  Drop: 'Value',
  LocalSet: 'Value',
  GlobalSet: 'Value',

  Unary: 'Value',
  Binary: 'Left Right',
  Select: 'IfTrue IfFalse Condition',
  TupleMake: 'Operands',
  TupleExtract: 'Tuple',

  Load: 'Ptr',
  Store: 'Ptr Value',
  MemoryCopy: 'Dest Source Size',
  MemoryFill: 'Dest Value Size',
  MemoryGrow: 'Delta',

  SIMDExtract: 'Vec',
  SIMDReplace: 'Vec Value',
  SIMDShuffle: 'Left Right',
  SIMDTernary: 'A B C',
  SIMDShift: 'Vec Shift',
  SIMDLoad: 'Ptr',
  SIMDLoadStoreLane: 'Ptr Vec',
};

export interface Node {
  readonly kind: keyof typeof OPERANDS;
  readonly ref: binaryen.ExpressionRef;
  readonly operands: readonly Node[];
}

/** binaryen's accessors, such as `Store.getPtr`, which its declarations leave out. */
const accessors = binaryen as unknown as Record<
  string,
  Record<string, (ref: number, ...values: unknown[]) => unknown>
>;

const KINDS = new Map(
  Object.entries(OPERANDS).map(([kind, names]) => [
    accessors[`${kind}Id`] as unknown as number,
    { kind: kind as Node['kind'], getters: names.match(/\w+/g)?.map((name) => `get${name}`) ?? [] },
  ]),
);

/** Calls one of a node's accessors. */
export function access<T = number>(
  { kind, ref }: Omit<Node, 'operands'>,
  accessor: string,
  ...values: unknown[]
): T {
  const call = accessors[kind]?.[accessor];
  if (!call) throw new Error(`binaryen has no ${kind}.${accessor}; review tools/wasm-tree.ts`);
  return call(ref, ...values) as T;
}

/** An instruction that is not listed might write to memory unseen, so it stops the build. */
export function readTree(ref: binaryen.ExpressionRef): Node {
  const known = KINDS.get(binaryen.getExpressionId(ref));
  if (!known)
    throw new Error(`unknown instruction ${binaryen.emitText(ref).slice(0, 40)}; review tools/wasm-tree.ts`);
  const node = { kind: known.kind, ref, operands: [] as Node[] };
  for (const getter of known.getters) {
    const found = access<number | number[]>(node, getter);
    if (Array.isArray(found)) node.operands.push(...found.map(readTree));
    else if (found) node.operands.push(readTree(found));
  }
  return node;
}

export function findAll(node: Node, matches: (node: Node) => boolean, found: Node[] = []): Node[] {
  if (matches(node)) found.push(node);
  for (const operand of node.operands) findAll(operand, matches, found);
  return found;
}
