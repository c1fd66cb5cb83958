import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, expect, test, vi } from 'vitest';
import { physicsLoader } from '#dist/bindings/worker/physics-loader.js';
import { encodeData } from '#dist/kernel/data/encode.js';
import * as flavour from '#generated/rapier-simd.js';
// From source, as the built package cannot be mocked. The Vite plugin replaces game.ts in the same way.
import { loadLinkedGame } from '../../bindings/worker/loader.js';

const linked = vi.hoisted(() => ({}));
vi.mock('../../bindings/worker/game.js', () => ({ linkedGame: () => linked }));

const FILES = { '/waves': encodeData([1, 2, 3]), '/rapier': readFileSync('generated/rapier-simd.wasm') };
const FAULTS = [
  [/HTTP 503/, (response) => response.writeHead(503).end()],
  [/sent a web page/, (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>')],
  [/check the connection/, (response) => response.writeHead(200).write('half', () => response.destroy())],
];

let fault = null;
let served = 0;
const server = createServer(({ url }, response) => {
  if (fault) return fault(response);
  served++;
  response.end(FILES[url]);
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
const origin = `http://127.0.0.1:${server.address().port}`;
afterAll(() => server.close());

Object.assign(linked, {
  assetUrls: { waves: `${origin}/waves` },
  factory(exports, require) {
    const { defineGame, json } = require('sametick');
    exports.default = defineGame({
      name: 'waves',
      physics: false,
      assets: { waves: json('waves') },
      tick() {},
    });
  },
});

test.each([
  ['an asset', () => loadLinkedGame()],
  ["Rapier's binary", physicsLoader(flavour, new URL(`${origin}/rapier`))],
])('%s is fetched again after a failure, and kept after a success', async (_, load) => {
  for (const [message, answer] of FAULTS) {
    fault = answer;
    await expect(load()).rejects.toThrow(message);
  }
  fault = null;
  served = 0;
  await Promise.all([load(), load()]);
  await load();
  expect(served).toBe(1);
});
