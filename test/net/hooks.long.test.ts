import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { services } from './service.ts';
import { until } from './support.ts';

const start = services(scratchFolder().path);
const never = () => new Promise(() => {});

test('a hook that hangs or throws ends only that join or room', async () => {
  const service = await start({
    onCreate: ({ room }) => (room === 'stuck' ? never() : {}),
    onJoin: ({ token }) => (token === 'stuck' ? never() : {}),
    onEnd: () => Promise.reject(new Error('the ladder is down')),
  });
  const bystander = await service.join('calm');
  const [room, seat] = await Promise.allSettled([
    service.join('stuck'),
    service.join('calm', { token: 'stuck' }),
  ]);
  expect([room.reason.cause.cause, seat.reason.cause.cause]).toEqual(['failed', 'failed']);
  await service.join('brief');
  await service.rooms.end('brief');
  const log = service.log.join('\n');
  expect(log).toContain('onCreate failed: it gave no answer in 5 seconds');
  expect(log).toContain('onJoin failed: it gave no answer in 5 seconds');
  expect(log).toContain('onEnd failed: the ladder is down');
  const { tick } = bystander;
  await until(() => bystander.tick > tick + 5);
  expect(bystander.observe().players).toEqual([0]);
});
