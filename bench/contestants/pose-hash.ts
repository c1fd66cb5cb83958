const floats = new Float32Array(7);
const words = new Int32Array(floats.buffer);

/** The cheap hash that the peers use: FNV-1a over the words of a pose. */
export function poseHash(
  hash: number,
  x: number,
  y: number,
  z: number,
  qx: number,
  qy: number,
  qz: number,
  qw: number,
): number {
  floats[0] = x;
  floats[1] = y;
  floats[2] = z;
  floats[3] = qx;
  floats[4] = qy;
  floats[5] = qz;
  floats[6] = qw;
  let next = hash;
  for (let index = 0; index < 7; index++) next = Math.imul(next ^ (words[index] as number), 16777619);
  return next;
}
