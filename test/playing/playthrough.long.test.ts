import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { playthrough } from 'sametick/test';
import { expect, test } from 'vitest';
import { edit, linksProject } from '../agents/project.js';
import { sametick, scratchFolder } from '../support/cli.js';
import { yardProject } from './support.js';

const links = await linksProject(join(scratchFolder().path, 'links'));
const yard = await yardProject();
const gallery = await yardProject();
cpSync('test/playing/gallery', gallery.path, { recursive: true });

test.each(['desktop', 'phone'])(
  "an order's input becomes keys or a thumb on the stick: %s",
  async (profile) => {
    yard.write('playthrough.json', { v: 1, steps: [{ order: 'chase', kind: 'gem' }] });
    expect(await playthrough(yard.path, { profile, throws: false })).toMatchObject({
      problems: [],
      won: true,
    });
  },
);

test.each(['desktop', 'phone'])(
  'a policy turns the view, walks under that camera, picks a choice and presses on an exact tick: %s',
  async (profile) => {
    gallery.write('playthrough.json', { v: 1, steps: [{ order: 'policy', name: 'shoot' }] });
    expect((await playthrough(gallery.path, { profile, throws: false })).problems).toEqual([]);
  },
);

test('what a wall or the HUD covers does not show', async () => {
  const lid = 'new THREE.Mesh(new THREE.BoxGeometry(0.6, 0.6, 1), flat(0)).translateX(1).translateZ(-0.8)';
  const restore = [
    edit(join(links, 'src/main.ts'), 'scene.add(arrow)', `scene.add(arrow, ${lid})`),
    edit(
      join(links, 'index.html'),
      '<button',
      '<div style="position:fixed;inset:0 70% 80% 0;background:#000"></div><button',
    ),
  ];
  const { problems, shown } = await playthrough(links, {
    shows: ['seesaw', 'stroke-count', 'windmill'],
    throws: false,
  });
  for (const undo of restore) undo();
  expect(problems).toEqual(
    ['seesaw', 'stroke-count'].map((name) => expect.stringContaining(`"${name}" shows in no picture`)),
  );
  expect(Object.keys(shown)).toEqual(['windmill']);
});

test('a playthrough cannot send a command, and goto says that it needs one', async () => {
  writeFileSync(
    join(links, 'playthrough.json'),
    JSON.stringify({ v: 1, steps: [{ action: 'putt', x: 0, z: -1 }] }),
  );
  await expect(playthrough(links)).rejects.toThrow('step 1: this must be a key, a point, a drag or a wait');
  const { stderr } = await sametick(['order', links, '--orders', '{"order":"goto","to":[0,-1]}']);
  expect(stderr).toContain('declare a policy that sends putt');
});
