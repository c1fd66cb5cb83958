// Mounts the strategy template's App, or a component that forgets to end its run, when a test says so.
import { createElement, StrictMode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { start } from 'sametick/page';
import { App } from '../../scaffold/strategy/src/app.js';

const counts = { effects: 0, workersMade: 0, workersEnded: 0 };
globalThis.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    counts.workersMade++;
  }
  terminate() {
    super.terminate();
    counts.workersEnded++;
  }
};

function Probe() {
  useEffect(() => void counts.effects++, []);
  return null;
}

function Leaky() {
  useEffect(() => void start().then((run) => run.subscribe(() => {})), []);
  return null;
}

document.body.innerHTML = '<canvas id="game-canvas"></canvas><div id="app"></div>';
const root = createRoot(document.querySelector('#app'));
Object.assign(globalThis, {
  counts,
  mount: (leaky) =>
    root.render(createElement(StrictMode, null, createElement(Probe), createElement(leaky ? Leaky : App))),
  unmount: () => root.render(null),
});
