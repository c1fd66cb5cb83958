// Every tick patches these globals and puts them back. A loop over their names takes ten times as long as these lines do.
import type { Tree } from '../data/data.js';

const host: Tree = globalThis;

export function readGlobals(): Tree {
  return {
    Date: host.Date,
    Proxy: host.Proxy,
    setTimeout: host.setTimeout,
    setInterval: host.setInterval,
    setImmediate: host.setImmediate,
    requestAnimationFrame: host.requestAnimationFrame,
    queueMicrotask: host.queueMicrotask,
  };
}

/** A timer that the host lacks stays missing. */
export function writeGlobals(values: Tree): void {
  host.Date = values.Date;
  host.Proxy = values.Proxy;
  if (host.setTimeout) host.setTimeout = values.setTimeout;
  if (host.setInterval) host.setInterval = values.setInterval;
  if (host.setImmediate) host.setImmediate = values.setImmediate;
  if (host.requestAnimationFrame) host.requestAnimationFrame = values.requestAnimationFrame;
  if (host.queueMicrotask) host.queueMicrotask = values.queueMicrotask;
}
