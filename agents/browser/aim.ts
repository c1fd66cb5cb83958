// Where a pointer or a finger goes. A place in the world is projected when it is used, so the camera may move.
import { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import type { Driver } from './driver.js';
import type { Harness } from './harness.js';

const unit = z.number().min(0).max(1);
const vector = z.array(z.number()).length(3).readonly();

export const aimSchema = z.union(
  [
    vector,
    z.strictObject({ kind: z.string(), offset: vector.optional() }),
    z.strictObject({ entity: z.int(), offset: vector.optional() }),
    z.strictObject({ selector: z.string() }),
    z.strictObject({ x: unit, y: unit }),
  ],
  'an aim is a world position [x, y, z], { kind } or { entity } with an optional offset, { selector }, or { x, y } from 0 to 1',
);

export type Aim = z.output<typeof aimSchema>;
/** From 0 to 1 across the page. */
export type Spot = { readonly x: number; readonly y: number };

/** Runs in the page. A text says why there is no such spot. */
function findAim({ controller }: Harness, aim: Exclude<Aim, Spot>): Spot | string {
  const within = ({ left, top, width, height }: DOMRect, x: number, y: number) => ({
    x: (left + width * x) / innerWidth,
    y: (top + height * y) / innerHeight,
  });
  if ('selector' in aim) {
    try {
      const element = [...document.querySelectorAll(aim.selector)].find((each) => each.checkVisibility());
      return element ? within(element.getBoundingClientRect(), 0.5, 0.5) : 'no such element shows';
    } catch {
      return 'that is not a CSS selector';
    }
  }
  const { camera, renderer } = controller?.three ?? {};
  if (!controller || !camera || !renderer) return 'the page draws no three.js scene of a sametick game';
  const place = camera.position.clone();
  if ('length' in aim) place.fromArray(aim as number[]);
  else {
    const from = controller.status.player ?? camera.position;
    const [nearest] = controller.run
      .entities()
      .filter((view) => ('kind' in aim ? view.kind === aim.kind : view.entity === aim.entity))
      .map((view) => view.position(place.clone()))
      .sort((a, b) => a.distanceTo(from) - b.distanceTo(from));
    if (!nearest) return 'there is no such entity';
    place.fromArray([...(aim.offset ?? [0, 0, 0])]).add(nearest);
  }
  const { x, y, z } = place.project(camera);
  if (!(Math.max(Math.abs(x), Math.abs(y), z) <= 1)) return 'it is out of view';
  return within(renderer.domElement.getBoundingClientRect(), (x + 1) / 2, (1 - y) / 2);
}

export async function locate(driver: Driver, aim: Aim): Promise<Spot> {
  if ('x' in aim) return aim;
  // A set-up may have moved things since the last frame.
  await driver.pass(0);
  const found = await driver.call(findAim, aim);
  if (typeof found === 'string') throw new UsageError(`cannot aim at ${JSON.stringify(aim)}: ${found}`);
  return found;
}
