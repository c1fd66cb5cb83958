// Gives tests the page's entry points, and a clock that they turn by hand.
import * as page from 'sametick/page';
import * as binding from 'sametick/three';
import * as THREE from 'three';

Object.assign(window, page, binding, {
  THREE,
  async open(options) {
    window.run = await page.start({ columns: ['tank.fuel', 'tank.shots'], ...options });
    // Far ahead, so that real events fall into the next tick that has not run.
    window.now = 1e9;
    await window.frames(1, 0);
  },
  async frames(count, ms = 1000 / 60, each = () => {}) {
    for (let frame = 0; frame < count; frame++) {
      window.now += ms;
      window.run.frame(window.now);
      each();
      await window.run.idle();
    }
  },
  ready: true,
});
