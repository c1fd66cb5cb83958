interface HeapSnapshot {
  readonly snapshot: { readonly meta: { node_fields: string[]; node_types: [string[]] } };
  readonly nodes: readonly number[];
}

/** Compiled code and its feedback grow for as long as the compiler lags. Native memory has gauges of its own. */
const LEFT_OUT = ['code', 'native'];

/** The size of the program's live data in a V8 heap snapshot. */
export function liveBytes(json: string): number {
  const { snapshot, nodes }: HeapSnapshot = JSON.parse(json);
  const fields = snapshot.meta.node_fields;
  const counted = snapshot.meta.node_types[0].map((type) => !LEFT_OUT.includes(type));
  const typeAt = fields.indexOf('type');
  const sizeAt = fields.indexOf('self_size');
  let bytes = 0;
  for (let node = 0; node < nodes.length; node += fields.length)
    if (counted[nodes[node + typeAt] as number]) bytes += nodes[node + sizeAt] as number;
  return bytes;
}
