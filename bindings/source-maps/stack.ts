import { originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';

/** A script's address, line and column, in the stack of any engine. */
export const STACK_LOCATION = /((?:[a-z]+:\/\/|sametick:)[^\s()]*?):(\d+):(\d+)/g;

/** Rewrites each location in a stack whose script has a source map. */
export function mapStack(stack: string, mapOf: (script: string) => TraceMap | undefined): string {
  return stack.replace(STACK_LOCATION, (whole, script: string, line: string, column: string) => {
    const map = mapOf(script);
    const original = map && originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
    return original?.source ? `${original.source}:${original.line}:${original.column + 1}` : whole;
  });
}
