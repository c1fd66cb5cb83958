// A page with no picture, whose frames come at the rate in its address.
import { online } from 'sametick/net';
import { start } from 'sametick/page';

const [failures, channels] = [[], []];
let hidden = false;
const { createDataChannel } = RTCPeerConnection.prototype;
RTCPeerConnection.prototype.createDataChannel = function (...args) {
  return channels[channels.push(createDataChannel.apply(this, args)) - 1];
};
const match = online();
const reached = () => match.confirmed().then(({ firstTick, hashes }) => firstTick + hashes.length);
Object.assign(globalThis, { failures, channels, match, reached });

start({ online: match }).then(
  (run) => {
    run.onError((error) => failures.push(error.message));
    setInterval(
      () => hidden || run.frame(performance.now()),
      1000 / Number(new URLSearchParams(location.search).get('hz')),
    );
    const hide = (value) => {
      hidden = value;
      return run.idle().then(() => run.tick);
    };
    Object.assign(globalThis, { run, hide });
  },
  (error) => failures.push(error.message),
);
