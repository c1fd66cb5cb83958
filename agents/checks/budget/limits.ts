export const MEASURES = {
  calls: 'draw calls',
  triangles: 'triangles',
  geometries: 'geometries',
  textures: 'textures',
  textureMB: 'texture memory, MB',
  downloadMB: 'download, MB',
  tickMs: 'tick time (95th percentile), ms',
} as const;

export type Measure = keyof typeof MEASURES;
export type Device = 'desktop' | 'mobile';

/** A tick is timed on this machine, so a phone gets a quarter of the desktop's share of it. */
export function defaultLimits(tickRate: number): Record<Device, Record<Measure, number>> {
  const tickMs = 1000 / tickRate;
  return {
    desktop: {
      calls: 300,
      triangles: 750_000,
      geometries: 300,
      textures: 60,
      textureMB: 256,
      downloadMB: 25,
      tickMs: tickMs / 2,
    },
    mobile: {
      calls: 150,
      triangles: 300_000,
      geometries: 200,
      textures: 40,
      textureMB: 128,
      downloadMB: 10,
      tickMs: tickMs / 8,
    },
  };
}

export const formatAmount = (amount: number): string =>
  amount.toLocaleString('en', { maximumFractionDigits: amount < 100 ? 2 : 0 });

export const formatShares = (shares: readonly (readonly [string, number])[]): string =>
  shares.map(([name, amount]) => `${name} (${formatAmount(amount)})`).join(', ');
