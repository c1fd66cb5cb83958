// Counts what three.js draws. `readMeter` is sent to the page as text, so it uses nothing from outside itself.
import type { Material, Mesh, Object3D, RenderTarget, Texture } from 'three';
import type { Controller } from '../../../bindings/test-hooks/controller.js';

import type { Harness } from '../../browser/harness.js';

export type Share = readonly [name: string, amount: number];

export interface Peak {
  readonly value: number;
  readonly tick: number;
  /** What it is made of. */
  readonly shares: readonly Share[];
}

export type DrawPeaks = Record<'calls' | 'triangles' | 'geometries' | 'textures' | 'textureMB', Peak>;

/** One draw call. */
type Draw = { readonly object: Object3D | undefined; readonly triangles: number };

interface DrawMeter {
  /** The frames since the last reading. */
  readonly frames: { readonly tick: number; readonly draws: Draw[] }[];
  readonly targets: Set<RenderTarget>;
}

/** The peaks since the last call. The first call sets the meter up, and reads nothing. */
export function readMeter(
  { three, run }: Controller,
  _: unknown,
  harness: Harness & { meter?: DrawMeter },
): DrawPeaks | undefined {
  const { renderer, scene } = three;
  if (!renderer || !scene) return undefined;
  if (!harness.meter) {
    const meter: DrawMeter = { frames: [], targets: new Set() };
    harness.meter = meter;
    let draws: Draw[] | undefined;
    three.onDraw = (object, triangles) => {
      // A frame is whatever is drawn within one task.
      if (!draws) {
        draws = [];
        meter.frames.push({ tick: run.latest.tick, draws });
        queueMicrotask(() => {
          draws = undefined;
        });
      }
      draws.push({ object, triangles });
    };
    const { setRenderTarget } = renderer;
    renderer.setRenderTarget = (given, ...rest) => {
      const target = given as RenderTarget | null;
      if (target && !meter.targets.has(target)) {
        meter.targets.add(target);
        target.addEventListener('dispose', () => meter.targets.delete(target));
      }
      setRenderTarget.call(renderer, given, ...rest);
    };
    return undefined;
  }

  const { frames, targets } = harness.meter;
  const nameOf = (object: Object3D | undefined): string => {
    for (let named = object; named && named !== scene; named = named.parent ?? undefined)
      if (named.name) return named.name;
    return `unnamed ${(object as Mesh | undefined)?.geometry?.type ?? object?.type ?? 'object'}`;
  };
  const peakOf = (shares: readonly Share[], tick = run.latest.tick): Peak => {
    const sums = new Map<string, number>();
    for (const [name, amount] of shares) sums.set(name, (sums.get(name) ?? 0) + amount);
    return { value: shares.reduce((sum, [, amount]) => sum + amount, 0), tick, shares: [...sums] };
  };
  const busiest = (amountOf: (draw: Draw) => number) =>
    frames
      .map(({ tick, draws }) =>
        peakOf(
          draws.map((draw) => [nameOf(draw.object), amountOf(draw)]),
          tick,
        ),
      )
      .reduce((a, b) => (b.value > a.value ? b : a), peakOf([]));
  const calls = busiest(() => 1);
  const triangles = busiest((draw) => draw.triangles);
  frames.length = 0;

  /** By three.js's constants for types and formats. */
  const channelBytes: Record<number, number> = { 1011: 2, 1012: 2, 1013: 4, 1014: 4, 1015: 4, 1016: 2 };
  const channels: Record<number, number> = { 1021: 1, 1026: 1, 1028: 1, 1029: 1, 1030: 2, 1031: 2 };
  function bytesOf(texture: Texture): number {
    const levels = (texture.mipmaps ?? []) as { data?: ArrayBufferView }[];
    if ('isCompressedTexture' in texture)
      return levels.reduce((sum, level) => sum + (level.data?.byteLength ?? 0), 0);
    const images = [texture.image].flat() as ({
      width?: number;
      height?: number;
      depth?: number;
      videoWidth?: number;
      videoHeight?: number;
    } | null)[];
    const texels = images.reduce(
      (sum, image) =>
        sum +
        (image?.videoWidth ?? image?.width ?? 0) *
          (image?.videoHeight ?? image?.height ?? 0) *
          (image?.depth ?? 1),
      0,
    );
    return (
      texels *
      (channels[texture.format] ?? 4) *
      (channelBytes[texture.type] ?? 1) *
      (texture.generateMipmaps || levels.length > 1 ? 4 / 3 : 1)
    );
  }
  // Textures that share a source share its memory.
  const textures = new Map<unknown, Share>();
  const geometries = new Map<unknown, Share>();
  const note = (value: unknown, owner: string) => {
    const texture = value as Texture | null;
    if (texture?.isTexture && !textures.has(texture.source))
      textures.set(texture.source, [texture.name || owner, bytesOf(texture) / 2 ** 20]);
  };
  note(scene.background, 'background');
  note(scene.environment, 'environment');
  for (const target of targets)
    for (const texture of [...target.textures, target.depthTexture]) note(texture, 'render target');
  scene.traverse((object) => {
    const { geometry, material = [] } = object as Partial<Mesh>;
    if (geometry) geometries.set(geometry, [nameOf(object), 1]);
    for (const each of [material].flat() as (Material & { uniforms?: Record<string, { value: unknown }> })[])
      for (const value of [
        ...Object.values(each),
        ...Object.values(each.uniforms ?? {}).flatMap((uniform) => uniform.value),
      ])
        note(value, nameOf(object));
  });
  // The renderer's own counts include what has left the scene and was never disposed of.
  const counted = (shares: Share[], held: number) =>
    peakOf(held > shares.length ? [...shares, ['not in the scene', held - shares.length]] : shares);
  const { memory } = renderer.info;
  return {
    calls,
    triangles,
    textureMB: peakOf([...textures.values()]),
    geometries: counted([...geometries.values()], memory.geometries),
    textures: counted(
      [...textures.values()].map(([name]) => [name, 1]),
      memory.textures,
    ),
  };
}
