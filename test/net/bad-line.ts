import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/**
 * A TCP proxy to a port on loopback, which gives a real browser's WebSocket delay and loss.
 * As in TCP, a lost packet comes a round trip late, and holds up those behind it.
 */
export async function badLine(port, { roundTripMs, loss }) {
  const sockets = new Set();
  const counts = { lost: 0 };

  function delay(from, to) {
    let last = Promise.resolve();
    from.on('data', (data) => {
      const lost = Math.random() < loss;
      counts.lost += +lost;
      const due = new Promise((resolve) => setTimeout(resolve, roundTripMs * (lost ? 1.5 : 0.5)));
      last = Promise.all([last, due]).then(() => to.write(data));
    });
    from.on('close', () => last.then(() => to.end()));
  }

  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    delay(near, far);
    delay(far, near);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');

  function cut() {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }
  onTestFinished(() => {
    cut();
    proxy.close();
  });
  return { url: `http://127.0.0.1:${proxy.address().port}/`, cut, counts };
}
