// A page with no picture, which finds its match through the Colyseus server in its address.
import { Client } from '@colyseus/sdk';
import { colyseusTransport, online } from 'sametick/net';
import { start } from 'sametick/page';

const colyseus = new Client(new URLSearchParams(location.search).get('colyseus'));
const transport = colyseusTransport(colyseus, () => colyseus.joinOrCreate('duel'));
const match = online({ transport, token: 'Ace', player: { name: 'Forged' } });
const failures = [];
Object.assign(globalThis, { match, failures });

start({ online: match }).then(
  (run) => {
    run.onError((error) => failures.push(error.message));
    setInterval(() => run.frame(performance.now()), 16);
    Object.assign(globalThis, { run });
  },
  (error) => failures.push(error.message),
);
