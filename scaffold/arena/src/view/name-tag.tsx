import { useEffect, useMemo } from 'react';
import { CanvasTexture, SRGBColorSpace } from 'three';
import { useObserved } from '../hooks.js';
import { INK, PAINTS } from './palette.js';

function drawTag(name: string, color: string): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 64 });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  Object.assign(pen, { font: '700 36px system-ui', textAlign: 'center', lineJoin: 'round' });
  Object.assign(pen, { lineWidth: 9, strokeStyle: INK, fillStyle: color });
  pen.strokeText(name, 128, 44, 240);
  pen.fillText(name, 128, 44, 240);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** Over a player's head. Bots have none, so people stand out. */
export function NameTag({ seat }: { seat: number }) {
  const name = useObserved(({ seats }) => (seats[seat].bot ? undefined : seats[seat].name));
  const texture = useMemo(() => name && drawTag(name, PAINTS[seat]), [name, seat]);
  useEffect(() => (texture ? () => texture.dispose() : undefined), [texture]);
  if (!texture) return null;
  return (
    <sprite position-y={1.4} scale={[2, 0.5, 1]}>
      <spriteMaterial map={texture} depthWrite={false} />
    </sprite>
  );
}
