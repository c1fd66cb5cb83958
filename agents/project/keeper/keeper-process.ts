// See Keeper. Standard input lists processes to hold, and negated ones to forget. It ends when the parent does.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { killGroup } from './keeper.js';

const held = new Set<number>();
for await (const line of createInterface(process.stdin)) {
  const pid = Number(line);
  if (pid > 0) held.add(pid);
  else held.delete(-pid);
}
for (const pid of held) killGroup(pid);

// A browser that is closing may write its profile once more.
const folder = process.argv[2] as string;
for (let tries = 0; tries < 10 && existsSync(folder); tries++) {
  await rm(folder, { recursive: true, force: true }).catch(() => {});
  await sleep(1000);
}
