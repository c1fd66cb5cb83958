import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { contract, replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { sametick } from '../support/cli.js';
import { yardProject } from './support.js';

const { project, path, out, write } = await yardProject();
// C turns the camera round, and the page remembers it.
appendFileSync(
  join(path, 'src/main.ts'),
  `const turn = () => run.input.turn('move', Number(localStorage.yaw ?? 0));
  turn();
  addEventListener('keydown', ({ code }) => code === 'KeyC' && (localStorage.yaw = Math.PI) && turn());`,
);
const play = (options) => contract(path, { out, throws: false, ...options });
const right = { path: 'player.x', op: '>', value: 3 };
const walk = {
  id: 'walk',
  title: 'D walks',
  state: { player: { x: 1, y: 0.5 } },
  actions: [{ key: 'KeyD', down: true }],
  frames: 30,
  expect: [right],
};

test('each outcome is told apart, and keypoints do not leak into each other', async () => {
  const keypoints = [
    {
      ...walk,
      id: 'turn',
      actions: [{ key: 'KeyC' }, ...walk.actions],
      expect: [{ ...right, op: '<', value: 0 }],
    },
    walk,
    { id: 'still', expect: [{ path: 'player.x', op: '==', value: 0 }] },
    {
      id: '../wrong',
      actions: [
        { action: 'input', move: [-1, 0] },
        { action: 'wait', frames: 5 },
      ],
      frames: 5,
      expect: [right],
    },
    { id: 'unreal', state: { won: true }, expect: [right] },
    { id: 'unknown', actions: [{ action: 'fly' }], expect: [right] },
    { id: 'command', actions: [{ action: 'test:player', x: 5, y: 1, z: 0 }], frames: 1, expect: [right] },
  ];
  const result = await play({ file: write('outcomes.json', { v: 1, keypoints }) });
  expect(result.keypoints.map(({ outcome }) => outcome)).toEqual([
    'passed',
    'passed',
    'passed',
    'outcome_mismatch',
    'state_not_realized',
    'actions_incomplete',
    'passed',
  ]);
  expect(result.lock).toBe('none');
  const [, passed, , wrong] = result.keypoints;
  expect(await replay(passed.tape, project.file.bundle.file)).toMatchObject({ compared: 30 });
  await expect(replay(wrong.tape, project.file.bundle.file)).rejects.toThrow(wrong.detail);
  expect(resolve(wrong.tape).startsWith(out)).toBe(true);
});

test('an edited contract is refused, and one that was only saved differently is not', async () => {
  const locked = { v: 1, keypoints: [walk] };
  write('contract.json', locked);
  const { lock, sha256 } = await play();
  expect(lock).toBe('made');
  write(
    'contract.json',
    `\uFEFF${JSON.stringify({ keypoints: [walk], v: 1 }, null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(await play()).toMatchObject({ ok: true, lock: 'held' });

  const edited = { v: 1, keypoints: [{ ...walk, expect: [{ ...right, value: 0 }] }] };
  write('contract.json', edited);
  expect(await sametick(['contract', path])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('was edited after it was locked'),
  });
  await expect(play({ relock: true, sha256 })).rejects.toThrow('--sha256');
  expect(await play({ relock: true })).toMatchObject({ lock: 'made' });
});

test('the digest is the SHA-256 of the key-sorted JSON', async () => {
  const sorted = '{"keypoints":[{"expect":[{"op":"==","path":"x","value":{"10":0,"9":0}}],"id":"a"}],"v":1}';
  const file = write('digest.json', JSON.parse(sorted));
  await expect(play({ file, sha256: 'another' })).rejects.toThrow(
    createHash('sha256').update(sorted).digest('hex'),
  );
});

test.each([
  [{ v: 2, keypoints: [walk] }, /reads "v": 1/],
  [{ v: 1, keypoints: [walk, walk] }, /the same id/],
  [{ v: 1, keypoints: [{ ...walk, frames: 601 }] }, /keypoints\[0\]\.frames/],
  [{ v: 1, keypoints: [{ ...walk, expect: [] }] }, /keypoints\[0\]\.expect/],
  [{ v: 1, keypoints: [{ ...walk, expect: [{ ...right, op: '~' }] }] }, /keypoint walk: unknown op/],
  [
    { v: 1, keypoints: [{ ...walk, actions: [{ keys: 'KeyD' }] }] },
    /keypoint walk, action 1: this must be a key/,
  ],
  [{ v: 1, keypoints: [{ ...walk, actions: [{ drag: [0, 0], to: [0, 0, 0] }] }] }, /action 1, at drag/],
  [`${'['.repeat(50_000)}${']'.repeat(50_000)}`, /bad\.json/],
  ['{"v": 1,', /not valid JSON/],
])('a malformed contract is refused (%#)', async (contents, message) => {
  await expect(play({ file: write('bad.json', contents) })).rejects.toThrow(message);
});
