// The release gate, on a small drag-to-aim game and on builds of it that are broken in ways that a replay does not notice.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { direct, edit, linksProject, recordLinksWin, scores, skipTo } from './project.js';

const project = await linksProject(join(scratchFolder().path, 'links'));
const path = (name) => join(project, name);
const director = (...args) => direct(project, ...args);
await director('start', 'mini golf with drag-to-aim, a windmill, a seesaw and three holes');
await director('gate');
await skipTo(project, 'release');

/** An edit for one test. The tapes follow the rules, as they would for an agent. */
async function spoil(name, from, to) {
  const restore = edit(path(name), from, to);
  const undo = async () => {
    restore();
    await recordLinksWin(project);
  };
  onTestFinished(undo);
  await recordLinksWin(project);
  return undo;
}

test('a build that wins after two holes, with its hero not drawn, is rejected for each', async () => {
  // It is still in the scene, in view and of the right size: only the pixels tell.
  await spoil(
    'src/main.ts',
    'flat(0xffffff)',
    'new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false })',
  );
  const undo = await spoil('src/game.ts', 'score >= HOLES', 'score >= 2');
  expect(await director('gate')).toMatch(
    /^\[RELEASE\]: REJECT.*wins with a score of 2, below the targetScore of 3/s,
  );
  await undo();
  expect(await director('gate')).toMatch(
    /^\[RELEASE\]: REJECT.*playthrough: REJECT\n +the hero \("ball"\) shows in only 0 of/s,
  );
});

test('a build without the seesaw is rejected, though observe says that it rocks', async () => {
  await spoil('src/game.ts', "moving('seesaw'", "if (false) moving('seesaw'");
  await spoil('src/game.ts', 'tilt: world.state.tilt', 'tilt: 1');
  expect(await director('gate')).toMatch(/^\[RELEASE\]: REJECT.*features: APPROVE.*"seesaw" is not drawn/s);
});

test('a build in which only the first drag shoots is rejected', async () => {
  await spoil('src/main.ts', "'pointerdown', grab)", "'pointerdown', grab, { once: true })");
  expect(await director('gate')).toMatch(
    /^\[RELEASE\]: REJECT.*not end in a win.*score of 1; drag 2, at tick \d+, gave the game no input or command/s,
  );
});

test('the whole game is released, and the release names what was dropped', async () => {
  writeFileSync(
    path('director/brief.md'),
    readFileSync(path('director/brief.md'), 'utf8').replace('- Windmill', '- Bunker: sand.\n- Windmill'),
  );
  expect(await director('gate')).toContain('the feature "bunker" has no check');
  await director('drop', 'Bunker', 'the green has no room');
  await expect(director('score', ...scores(3))).rejects.toThrow('no pictures');
  const pictures = (await director('pictures')).trim().split('\n').slice(1);
  expect(pictures.map((each) => basename(each, '.png'))).toEqual(
    expect.arrayContaining(['start', 'mid-input', 'event-putt', 'event-sunk', 'won', 'upright-1']),
  );
  await director('score', ...scores(3));
  writeFileSync(path('src/unused.ts'), 'export const note = "in no build";');
  expect(await director('gate')).toMatch(
    /^\[RELEASE\]: CONCERNS.*\nplaythrough: APPROVE\nphone playthrough: APPROVE.*"bunker" was dropped: the green has no room\nNow: released/s,
  );
  expect(await director('next')).toContain('"bunker" was dropped');
}, 600_000);

// It goes on from the pictures of the test before.
test('stale scores do not pass, and low ones send the build back to art', async () => {
  await skipTo(project, 'released');
  await director('start', 'again', '--fresh');
  await skipTo(project, 'polish');
  const score = (...values) => director('score', ...scores(...values));
  const restyle = edit(path('index.html'), '<body', '<body hidden');
  await expect(score(3)).rejects.toThrow('no pictures of the game as it is now');
  expect(await director('gate')).toMatch(/^\[POLISH\]: REJECT.*stale: index.html.* changed/s);
  restyle();
  const picture = path('.sametick/director/pictures/start.png');
  const bytes = readFileSync(picture);
  writeFileSync(picture, 'another');
  expect(await director('gate')).toMatch(/^\[POLISH\]: REJECT.*stale: .*start.png changed/s);
  writeFileSync(picture, bytes);
  expect(await score(3, 3, 3, 2)).toContain('at or above the pass mark');
  expect(await score(3, 3, 2)).toMatch(/^BELOW.*\nthe mean is 2.2, below 2.3\n$/);
  expect(await score(3, 1, 3)).toMatch(/^BELOW.*\nhero is 1, below 2\n$/);
  expect(await director('gate')).toMatch(
    /^\[POLISH\]: REJECT.*hero is 1, below 2 \(model-labelled.*Now: art/s,
  );
});
