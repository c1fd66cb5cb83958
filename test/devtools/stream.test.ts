import fc from 'fast-check';
import { streamModels } from 'sametick/three';
import { BufferAttribute, BufferGeometry, Mesh, Object3D } from 'three';
import { expect, test } from 'vitest';

/** Loads `name:bytes`, and knows which geometries are alive. */
function fakeLoader() {
  const alive = new Set();
  const asked = [];
  async function loadAsync(url) {
    asked.push(url);
    if (url.startsWith('missing')) throw new Error('404');
    const geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(new Uint8Array(Number(url.split(':')[1])), 3),
    );
    alive.add(geometry);
    geometry.addEventListener('dispose', () => alive.delete(geometry));
    return { scene: Object.assign(new Mesh(geometry), { name: url }) };
  }
  return { alive, asked, loadAsync };
}

const viewerAt = (x) => new Object3D().translateX(x);
const shown = (anchor) => anchor.children[0]?.name;

test('under a tight budget the nearest gets the finest level, and a shared file is loaded once', async () => {
  const loader = fakeLoader();
  const stream = streamModels({ loader, budgetBytes: 130 });
  const anchors = [1, 2, 3].map((x) =>
    stream
      .add([
        { url: `fine${x}:90`, within: 50 },
        { url: 'coarse:30', within: 99 },
      ])
      .translateX(x),
  );
  await stream.settle(viewerAt(0));
  expect(anchors.map(shown)).toEqual(['fine1:90', 'coarse:30', 'coarse:30']);
  await stream.settle(viewerAt(4));
  expect(anchors.map(shown)).toEqual(['coarse:30', 'coarse:30', 'fine3:90']);
  expect(loader.asked.filter((url) => url === 'coarse:30')).toHaveLength(1);
});

test('a file that fails is reported, stood in for, and tried again later', async () => {
  const [loader, errors] = [fakeLoader(), []];
  const stream = streamModels({ loader, onError: (error) => errors.push(error.message) });
  const anchor = stream.add([
    { url: 'missing', within: 5 },
    { url: 'coarse:3', within: 9 },
  ]);
  await stream.settle(viewerAt(0));
  expect([shown(anchor), errors]).toEqual(['coarse:3', ['cannot load the model missing: 404']]);
  for (let frame = 0; frame < 700; frame++) stream.update(viewerAt(0));
  await stream.settle(viewerAt(0));
  expect([shown(anchor), errors.length]).toEqual(['coarse:3', 2]);
});

test('bad levels and options are refused by name', () => {
  expect(() => streamModels({})).toThrow(/needs a loader/);
  expect(() => streamModels({ loader: fakeLoader(), budget: 1 })).toThrow(/budgetBytes/);
  const stream = streamModels({ loader: fakeLoader() });
  expect(() =>
    stream.add([
      { url: 'a', within: 9 },
      { url: 'b', within: 3 },
    ]),
  ).toThrow(/nearest first/);
});

test('on any walk the budget holds, and disposing frees all, even what is still on its way', async () => {
  const places = fc.array(fc.tuple(fc.nat(100), fc.nat(5), fc.integer({ min: 1, max: 40 })), {
    maxLength: 20,
  });
  const property = fc.asyncProperty(
    places,
    fc.array(fc.tuple(fc.nat(100), fc.boolean())),
    async (models, walk) => {
      const loader = fakeLoader();
      const stream = streamModels({ loader, budgetBytes: 100 });
      for (const [x, name, size] of models)
        stream
          .add([
            { url: `fine${name}:${size * 3}`, within: 15 },
            { url: `coarse${name}:${size}`, within: 40 },
          ])
          .translateX(x);
      for (const [x, waits] of walk) {
        const settled = stream.settle(viewerAt(x));
        if (waits) await settled;
        expect(
          [...loader.alive].reduce((sum, { attributes }) => sum + attributes.position.array.length, 0),
        ).toBeLessThanOrEqual(100);
      }
      stream.dispose();
      await stream.settle(viewerAt(0));
      expect(loader.alive.size).toBe(0);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 100 });
});
