import { TraceMap } from '@jridgewell/trace-mapping';
import { mapStack, STACK_LOCATION } from './stack.js';

async function fetchMap(script: string): Promise<TraceMap | undefined> {
  const link = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(await (await fetch(script)).text())?.[1];
  const response = link ? await fetch(new URL(link, script)) : undefined;
  return response?.ok ? new TraceMap(await response.text()) : undefined;
}

export async function mapPageStack(stack: string): Promise<string> {
  const scripts = new Set(Array.from(stack.matchAll(STACK_LOCATION), ([, script]) => script as string));
  const own = [...scripts].filter((script) => script.startsWith(location.origin));
  const maps = new Map(
    await Promise.all(own.map(async (script) => [script, await fetchMap(script)] as const)),
  );
  return mapStack(stack, (script) => maps.get(script));
}
