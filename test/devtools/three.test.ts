import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { buildPage, serveFolder } from '../support/browser.js';
import { sametick, scratchFolder } from '../support/cli.js';
import { ballModel, io } from './models.js';
import { sharedBrowser } from './project.js';

const WEBGPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const folder = scratchFolder();
const open = sharedBrowser(WEBGPU);
let built: Awaited<ReturnType<typeof buildPage>>;
let site: Awaited<ReturnType<typeof serveFolder>>;
let page: Awaited<ReturnType<typeof open>>;

beforeAll(async () => {
  built = await buildPage('test/devtools/lab/game.ts', { page: 'test/devtools/lab/page.ts' });
  const source = folder.write('ball.glb', await io.writeBinary(await ballModel({ width: 64, height: 64 })));
  expect(
    (await sametick(['assets', source, '--out', join(built.folder, 'models'), '--lods', '1'])).status,
  ).toBe(0);
  site = await serveFolder(built.folder, { base: '/deep/path/' });
});
afterAll(async () => {
  await site?.close();
  built?.remove();
});
beforeEach(async () => {
  page = await open(site.url);
  await page.waitForFunction('window.lab');
});
afterEach(async () => {
  await page.close();
  expect(page.errors).toEqual([]);
});

describe.each(['webgl', 'webgpu'])('with %s', (kind) => {
  test('objects and instances are drawn, grow, move and go, and survive a lost context', async () => {
    const seen = await page.evaluate(async (kind) => {
      const { start, bindScene, instanced, three, makeRenderer, colours } = lab;
      let renderer = await makeRenderer(kind);
      const run = await start({ paused: true });
      const scene = new three.Scene();
      const binding = bindScene(run, scene, {
        hero: () =>
          new three.Mesh(new three.BoxGeometry(0.8, 0.8), new three.MeshBasicMaterial({ color: 0xff0000 })),
        block: instanced(new three.BoxGeometry(0.8, 0.8), new three.MeshBasicMaterial(), {
          each: (instance, { view }) => view.color && instance.color(view.color),
        }),
      });
      const seen = { isWebGPU: renderer.backend?.isWebGPUBackend === true };
      const look = async (name) => {
        // WebGPURenderer updates its buffers once in an animation frame.
        await new Promise(requestAnimationFrame);
        seen[name] = colours(renderer, scene, [
          [1, 1],
          [3, 1],
          [-2, -1],
          [0, -1],
          [2, -1],
        ]).join();
      };
      const step = (...commands) => {
        for (const command of commands) run.send(...command);
        return run.step();
      };
      await step(['block', { x: -2, color: 0 }]);
      await look('first');
      await step(['block', { x: 0, color: 0x00ff00 }]);
      await look('painted');
      await step(
        ...Array.from({ length: 40 }, (_, index) => ['block', { x: index === 39 ? 2 : 50, color: 0x0000ff }]),
      );
      await look('grown');
      await step(['clear', { entity: run.entities('block')[0].entity }]);
      await look('cleared');
      const [hit] = new three.Raycaster(
        new three.Vector3(2, -1, 5),
        new three.Vector3(0, 0, -1),
      ).intersectObject(scene);
      seen.picked = run.entity(binding.entityAt(hit)).position().x;

      const event = (type) =>
        new Promise((done) => renderer.domElement.addEventListener(type, () => setTimeout(done)));
      if (kind === 'webgl') {
        const lost = event('webglcontextlost');
        renderer.forceContextLoss();
        await lost;
      } else renderer.backend.device.destroy();
      await run.seek(1);
      await run.step(2);
      if (kind === 'webgl') {
        await look('lost');
        const restored = event('webglcontextrestored');
        renderer.forceContextRestore();
        await restored;
      } else renderer = await makeRenderer(kind);
      await look('restored');
      await run.step();
      await look('later');
      run.dispose();
      await look('disposed');
      return seen;
    }, kind);
    expect(seen).toEqual({
      isWebGPU: kind === 'webgpu',
      ...{ first: 'r,,rgb,,', painted: ',,rgb,g,', grown: ',r,rgb,g,b', cleared: ',,,g,b', picked: 2 },
      ...(kind === 'webgl' && { lost: ',,,,' }),
      ...{ restored: ',r,rgb,g,b', later: ',,,g,b', disposed: ',,,,' },
    });
  });

  test('an optimised model is drawn with its texture, at the level that its distance calls for', async () => {
    const seen = await page.evaluate(async (kind) => {
      const { streamModels, three, makeRenderer, makeLoader, colours } = lab;
      const renderer = await makeRenderer(kind);
      const stream = streamModels({ loader: makeLoader(renderer) });
      const anchor = stream.add([
        { url: 'models/ball.glb', within: 10 },
        { url: 'models/ball.lod1.glb', within: 30 },
      ]);
      const scene = new three.Scene().add(anchor, new three.AmbientLight(0xffffff, 3));
      const viewer = new three.Object3D();
      const seen = [];
      for (const distance of [5, 10.5, 20, 40]) {
        await stream.settle(viewer.translateZ(distance - viewer.position.z));
        await new Promise(requestAnimationFrame);
        const mesh = anchor.getObjectByName('ball');
        seen.push([
          colours(renderer, scene, [
            [0.25, 0.5],
            [0.25, -0.5],
          ]).join(),
          mesh?.material.map.image.width ?? 0,
          stream.stats.files,
        ]);
      }
      return seen;
    }, kind);
    expect(seen).toEqual([
      ['b,r', 64, 1],
      ['b,r', 64, 1],
      ['b,r', 32, 1],
      [',', 0, 0],
    ]);
  });
});

test('a walk across a world of ten budgets keeps geometries and textures bounded, and changes no hash', async () => {
  const { bounded, control, unstreamed } = await page.evaluate(async () => {
    const { start, bindScene, streamModels, three, makeRenderer, makeLoader } = lab;
    const STATUES = 40;
    const renderer = await makeRenderer('webgl');
    const loader = makeLoader(renderer);
    // The address differs for each statue, so none shares with another. All are in range: only the budget bounds them.
    const levels = ({ view }) => [{ url: `models/ball.glb?${view.index}`, within: 1000 }];
    const camera = new three.PerspectiveCamera();
    const probe = streamModels({ loader });
    probe.add(levels({ view: {} }));
    await probe.settle(camera);
    const worldBytes = probe.stats.bytes * STATUES;

    async function walk(budgetBytes) {
      const run = await start({ paused: true, params: { statues: STATUES } });
      const stream = streamModels({
        loader,
        budgetBytes,
        prepare: (model) => model.traverse((part) => Object.assign(part, { frustumCulled: false })),
      });
      const scene = new three.Scene();
      const binding = bindScene(run, scene, {
        hero: () => new three.Object3D(),
        statue: budgetBytes ? stream.view(levels) : null,
      });
      const peak = { geometries: 0, textures: 0, budgets: 0, missed: 0 };
      for (const statue of run.entities('statue')) {
        await stream.settle(binding.object(run.entities('hero')[0].entity));
        renderer.render(scene, camera);
        const now = { ...renderer.info.memory, budgets: stream.stats.bytes / (worldBytes / 10) };
        for (const key of ['geometries', 'textures', 'budgets']) peak[key] = Math.max(peak[key], now[key]);
        if (!binding.object(statue.entity)?.children.length) peak.missed++;
        await run.step(4);
      }
      const { hashes } = await run.tape();
      run.dispose();
      stream.dispose();
      return { ...peak, hashes, left: renderer.info.memory.geometries };
    }
    return {
      bounded: await walk(worldBytes / 10),
      control: await walk(Infinity),
      unstreamed: await walk(undefined),
    };
  });
  // A statue has one geometry and two textures. The renderer has a texture of its own.
  expect(bounded).toMatchObject({ geometries: 4, budgets: 1, missed: 0, left: 0, hashes: unstreamed.hashes });
  expect(bounded.textures).toBeLessThanOrEqual(4 * 2 + 1);
  expect(control).toMatchObject({ geometries: 40, budgets: 10 });
  expect(control.textures).toBeGreaterThanOrEqual(80);
});
