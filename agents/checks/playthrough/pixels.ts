// Whether a thing shows, judged by the pixels that change when it is left out of the frame.
import type { Mesh, Object3D } from 'three';
import type { Controller } from '../../../bindings/test-hooks/controller.js';
import type { GamePage } from '../../browser/game-page.js';
import { decodePicture, type Picture } from '../look/compare.js';

export interface Subject {
  /** Of three.js objects, of a kind of entity, or in an element's `data-feature`. */
  readonly names: readonly string[];
  /** Only the pixels around `player` count, so that another of the hero's kind does not stand in for it. */
  readonly isHero?: boolean;
}

export type Showing = 'absent' | 'hidden' | 'shown';

const MIN_PIXELS = 12;
/** In one channel, of 255. */
const MIN_CONTRAST = 12;
/** Of the page's longer side. */
const HERO_REACH = 0.12;
const RESTORE = 'sametick:restore';

/** Runs in the page. Returns how many things it left out, until the event `restore`. */
function leaveOut({ three }: Controller, { names, restore }: { names: string[]; restore: string }): number {
  const isNamed = (name: unknown) => names.includes(String(name).toLowerCase());
  const later = (undo: () => void) => addEventListener(restore, undo, { once: true });
  const meshes = new Set<Object3D>();
  three.scene?.traverse((object) => {
    if (isNamed(object.name) || isNamed(object.userData.kind)) object.traverse((part) => meshes.add(part));
  });
  // The page may set `visible` in every frame, and a shadow must stay: it is not the thing itself.
  for (const mesh of meshes as Set<Mesh>) {
    const { onBeforeRender, onAfterRender, geometry } = mesh;
    let count = 0;
    mesh.onBeforeRender = (...args) => {
      onBeforeRender.apply(mesh, args);
      count = geometry.drawRange.count;
      if (args[2] === three.camera) geometry.drawRange.count = 0;
    };
    mesh.onAfterRender = (...args) => {
      geometry.drawRange.count = count;
      onAfterRender.apply(mesh, args);
    };
    later(() => Object.assign(mesh, { onBeforeRender, onAfterRender }));
  }
  const elements = [...document.querySelectorAll<HTMLElement>('[data-feature]')].filter(({ dataset }) =>
    isNamed(dataset.feature),
  );
  for (const { style } of elements) {
    const { visibility } = style;
    style.visibility = 'hidden';
    later(() => Object.assign(style, { visibility }));
  }
  return meshes.size + elements.length;
}

/** Runs in the page. In pixels. */
function findHero({ three: { camera, renderer }, status: { player } }: Controller) {
  if (!camera || !renderer || !player) return undefined;
  const { x, y } = camera.position.clone().copy(player).project(camera);
  const { left, top, width, height } = renderer.domElement.getBoundingClientRect();
  return { x: left + (width * (x + 1)) / 2, y: top + (height * (1 - y)) / 2 };
}

function differs(a: Picture, b: Picture, pixel: number): boolean {
  for (let at = pixel * 4; at < pixel * 4 + 3; at++)
    if (Math.abs((a.data[at] as number) - (b.data[at] as number)) >= MIN_CONTRAST) return true;
  return false;
}

/** Judges each subject at this moment. `picture` is the page as it is. */
export async function judgePixels(
  page: GamePage,
  subjects: readonly Subject[],
  picture: Uint8Array,
): Promise<Showing[]> {
  const before = decodePicture(picture);
  const withouts: (Picture | undefined)[] = [];
  for (const subject of subjects) {
    const names = subject.names.map((name) => name.toLowerCase());
    const count = await page.call(leaveOut, { names, restore: RESTORE });
    withouts.push(count > 0 ? decodePicture(await page.driver.screenshot()) : undefined);
    await page.call((_, restore) => dispatchEvent(new Event(restore)), RESTORE);
  }
  // What changes by itself from frame to frame proves nothing.
  const after = withouts.some(Boolean) ? decodePicture(await page.driver.screenshot()) : before;
  const hero = await page.call(findHero);
  const { width, height } = before;
  const reach = HERO_REACH * Math.max(width, height);
  const isNearHero = (pixel: number) =>
    hero !== undefined && Math.hypot((pixel % width) - hero.x, pixel / width - hero.y) <= reach;
  return withouts.map((without, index) => {
    if (!without) return 'absent';
    let changed = 0;
    for (let pixel = 0; pixel < width * height && changed < MIN_PIXELS; pixel++)
      if (differs(before, without, pixel) && !differs(before, after, pixel))
        changed += Number(!subjects[index]?.isHero || isNearHero(pixel));
    return changed >= MIN_PIXELS ? 'shown' : 'hidden';
  });
}
