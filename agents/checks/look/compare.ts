import { differenceCiede2000 } from 'culori';
import { PNG } from 'pngjs';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha. */
  readonly data: Uint8Array;
}

interface Comparison {
  /** The mean CIEDE2000 difference within the worst tile, and that tile's corner. */
  readonly worst: number;
  readonly x: number;
  readonly y: number;
  readonly heatMap: () => Uint8Array;
}

/** Above the largest difference that one level in each channel can make. */
export const MAX_TILE_DIFFERENCE = 3;
/** A tile is two blocks square. Tiles overlap by a block, so that a small object is never diluted over four of them. */
const BLOCK = 4;
const BLANK_SHARE = 0.0002;

const ciede2000 = differenceCiede2000();
const toColor = (rgb: number) =>
  ({ mode: 'rgb', r: (rgb >> 16) / 255, g: ((rgb >> 8) & 255) / 255, b: (rgb & 255) / 255 }) as const;

/** As it looks over black. */
function rgbAt({ data }: Picture, pixel: number): number {
  const alpha = (data[pixel * 4 + 3] as number) / 255;
  const channel = (index: number) => Math.round((data[pixel * 4 + index] as number) * alpha);
  return (channel(0) << 16) | (channel(1) << 8) | channel(2);
}

export const decodePicture = (png: Uint8Array): Picture => PNG.sync.read(Buffer.from(png));

/** One colour all over, give or take dither and a few stray pixels. */
export function isBlank(picture: Picture): boolean {
  const pixels = picture.width * picture.height;
  return [0, pixels >> 1, pixels - 1].some((sample) => {
    const ground = rgbAt(picture, sample);
    let others = 0;
    for (let pixel = 0; pixel < pixels && others <= pixels * BLANK_SHARE; pixel++) {
      const rgb = rgbAt(picture, pixel);
      if (
        rgb !== ground &&
        [0, 8, 16].some((shift) => Math.abs(((rgb >> shift) & 255) - ((ground >> shift) & 255)) > 2)
      )
        others++;
    }
    return others <= pixels * BLANK_SHARE;
  });
}

/** The two have one size. */
export function comparePictures(actual: Picture, expected: Picture): Comparison {
  const { width, height } = actual;
  const across = Math.ceil(width / BLOCK);
  const down = Math.ceil(height / BLOCK);
  const differences = new Float32Array(width * height);
  const blocks = new Float64Array(across * down);
  const known = new Map<number, number>();
  for (let pixel = 0; pixel < differences.length; pixel++) {
    const a = rgbAt(actual, pixel);
    const b = rgbAt(expected, pixel);
    if (a === b) continue;
    const difference = known.get(a * 0x1000000 + b) ?? ciede2000(toColor(a), toColor(b));
    known.set(a * 0x1000000 + b, difference);
    differences[pixel] = difference;
    const block = Math.floor(pixel / width / BLOCK) * across + Math.floor((pixel % width) / BLOCK);
    blocks[block] = (blocks[block] as number) + difference;
  }
  let worst = { worst: 0, x: 0, y: 0 };
  for (let row = 0; row < down; row++)
    for (let column = 0; column < across; column++) {
      const sumAt = (right: number, below: number) =>
        column + right < across ? (blocks[(row + below) * across + column + right] ?? 0) : 0;
      const mean = (sumAt(0, 0) + sumAt(1, 0) + sumAt(0, 1) + sumAt(1, 1)) / (2 * BLOCK) ** 2;
      if (mean > worst.worst) worst = { worst: mean, x: column * BLOCK, y: row * BLOCK };
    }

  /** The picture in dim grey, with differences from red to yellow and a frame round the worst tile. */
  function heatMap(): Uint8Array {
    const png = new PNG({ width, height });
    differences.forEach((difference, pixel) => {
      const grey = ((rgbAt(actual, pixel) >> 8) & 255) * 0.35;
      const heat = Math.min(1, difference / (2 * MAX_TILE_DIFFERENCE));
      const fromWorst = Math.max(
        Math.abs((pixel % width) - worst.x - BLOCK),
        Math.abs(Math.floor(pixel / width) - worst.y - BLOCK),
      );
      const color = [
        grey + (255 - grey) * heat,
        grey * (1 - heat) + Math.min(230, difference * 5) * heat,
        grey * (1 - heat),
      ];
      png.data.set(fromWorst === BLOCK * 3 ? [255, 255, 255, 255] : [...color, 255], pixel * 4);
    });
    return PNG.sync.write(png);
  }
  return { ...worst, heatMap };
}
