// Hosts the late join's match, and answers each message with its longest pause since the last one.
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { createServer } from '#dist/bindings/server/index.js';

const [game = '', crates] = process.argv.slice(2);
const out = mkdtempSync(join(tmpdir(), 'sametick-bench-'));
const rooms = await createServer({ game, out, params: { crates: Number(crates) }, log() {} });
const http = createHttpServer();
rooms.attach(http);
http.listen(0, '127.0.0.1', () => process.send?.(`http://127.0.0.1:${(http.address() as AddressInfo).port}`));

const pauses = monitorEventLoopDelay({ resolution: 1 });
pauses.enable();
process.on('message', () => {
  process.send?.(pauses.max / 1e6);
  pauses.reset();
});
process.on('disconnect', async () => {
  await rooms.close();
  rmSync(out, { recursive: true });
  process.exit();
});
