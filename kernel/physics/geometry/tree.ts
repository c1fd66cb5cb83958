import { Bounds } from './bounds.js';
import { AXIS_NAMES } from './vector.js';

interface BvhNode {
  readonly bounds: Bounds;
  readonly start: number;
  readonly end: number;
  children: readonly [BvhNode, BvhNode] | undefined;
}

const LEAF_ITEMS = 4;

/** A bounding volume hierarchy. Nodes split when first searched, so a large level costs little where nobody walks. */
export class Bvh {
  /** Six numbers for each item: its least corner, then its greatest. */
  readonly #boxes: Float64Array;
  readonly #items: Uint32Array;
  readonly #root: BvhNode;

  constructor(boxes: Float64Array) {
    this.#boxes = boxes;
    this.#items = new Uint32Array(boxes.length / 6);
    for (let item = 0; item < this.#items.length; item++) this.#items[item] = item;
    this.#root = this.#node(0, this.#items.length);
  }

  static of(items: readonly Bounds[]): Bvh {
    const boxes = new Float64Array(items.length * 6);
    for (const [item, { minX, minY, minZ, maxX, maxY, maxZ }] of items.entries())
      boxes.set([minX, minY, minZ, maxX, maxY, maxZ], item * 6);
    return new Bvh(boxes);
  }

  get bounds(): Bounds {
    return this.#root.bounds;
  }

  #node(start: number, end: number): BvhNode {
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let at = start; at < end; at++) {
      const first = (this.#items[at] as number) * 6;
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis] as number, this.#boxes[first + axis] as number);
        box[axis + 3] = Math.max(box[axis + 3] as number, this.#boxes[first + axis + 3] as number);
      }
    }
    const bounds = new Bounds(...(box as ConstructorParameters<typeof Bounds>));
    return { bounds, start, end, children: undefined };
  }

  /** Puts the items whose centres lie below the middle of an axis first, and returns where the others start. */
  #partition({ start, end }: BvhNode, axis: number, middle: number): number {
    const items = this.#items;
    const boxes = this.#boxes;
    let split = start;
    for (let at = start; at < end; at++) {
      const item = items[at] as number;
      if ((boxes[item * 6 + axis] as number) + (boxes[item * 6 + axis + 3] as number) >= 2 * middle) continue;
      items[at] = items[split] as number;
      items[split++] = item;
    }
    return split;
  }

  #split(node: BvhNode): [BvhNode, BvhNode] {
    const { start, end, bounds } = node;
    const { center, half } = bounds;
    let split = (start + end) >>> 1;
    for (const axis of AXIS_NAMES.toSorted((a, b) => half[b] - half[a])) {
      const tried = this.#partition(node, AXIS_NAMES.indexOf(axis), center[axis]);
      if (tried === start || tried === end) continue;
      split = tried;
      break;
    }
    return [this.#node(start, split), this.#node(split, end)];
  }

  /** Lists at least the items that meet the bounds. */
  search(bounds: Bounds): number[] {
    const found: number[] = [];
    const pending = [this.#root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!node.bounds.intersects(bounds)) continue;
      if (node.end - node.start <= LEAF_ITEMS) {
        for (let at = node.start; at < node.end; at++) found.push(this.#items[at] as number);
        continue;
      }
      node.children ??= this.#split(node);
      pending.push(node.children[0], node.children[1]);
    }
    return found;
  }
}
