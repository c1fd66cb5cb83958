import { expect, test } from 'vitest';
import { useLab } from './lab.js';

const lab = useLab();
const tick = () => lab.page.evaluate(() => frames(1).then(() => run.latest.observed));

test('keys are ignored in a form field, and let go on blur', async () => {
  const { page } = lab;
  await page.evaluate(() =>
    open().then(() => document.body.appendChild(document.createElement('input')).focus()),
  );
  await page.keyboard.type('w d');
  expect([await tick(), await page.$eval('input', ({ value }) => value)]).toMatchObject([
    { move: [0, 0], jump: false },
    'w d',
  ]);
  await page.$eval('input', (input) => input.remove());
  await page.keyboard.down('KeyW');
  await page.keyboard.down('KeyD');
  expect((await tick()).move).toEqual([0.707, -0.707]);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  expect((await tick()).move).toEqual([0, 0]);
});

test.each(['ControlLeft', 'AltLeft', 'MetaLeft'])(
  'a key under %s is a shortcut, unless that is bound',
  async (modifier) => {
    const { page } = lab;
    const { keyboard } = page;
    await page.evaluate(async () => {
      await open();
      addEventListener('keydown', (event) => Object.assign(window, { prevented: event.defaultPrevented }));
    });
    const pressUnder = async (held) => {
      await keyboard.down(held);
      await keyboard.down('KeyW');
      const seen = [(await tick()).move[1], await page.evaluate('prevented')];
      await keyboard.up(held);
      // It repeats once the modifier is up.
      await keyboard.down('KeyW');
      seen.push((await tick()).move[1]);
      await keyboard.up('KeyW');
      return seen;
    };
    expect(await pressUnder(modifier)).toEqual([0, false, 0]);
    await page.evaluate((source) => run.input.rebind({ fire: [source] }), modifier);
    expect(await pressUnder(modifier)).toEqual([-1, true, -1]);
    expect(await pressUnder(modifier.replace('Left', 'Right'))).toEqual([0, false, 0]);
  },
);

test('a key whose release the page may never hear is let go', async () => {
  const { page } = lab;
  await page.evaluate(() => open());
  const heldAfter = async (act) => {
    await page.keyboard.down('KeyW');
    expect((await tick()).move).toEqual([0, -1]);
    await act();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    const { move } = await tick();
    await page.keyboard.up('KeyW');
    return move[1] !== 0;
  };
  const fire = (type) => () =>
    page.evaluate(
      (type) => document.body.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true })),
      type,
    );
  expect(await heldAfter(() => page.keyboard.press('MetaLeft'))).toBe(false);
  expect(await heldAfter(fire('contextmenu'))).toBe(false);
  expect(await heldAfter(fire('dragstart'))).toBe(false);
  await page.evaluate(() => {
    document.body.addEventListener('keyup', (event) => event.stopPropagation());
    addEventListener('contextmenu', (event) => event.preventDefault());
  });
  expect(await heldAfter(fire('contextmenu'))).toBe(true);
  expect(await heldAfter(() => page.keyboard.up('KeyW'))).toBe(false);
});

test('the mouse gives a button and a delta that lasts one tick', async () => {
  const { page } = lab;
  await page.mouse.move(100, 100);
  await page.evaluate(() => open());
  await page.mouse.move(130, 100, { steps: 3 });
  await page.mouse.down();
  expect([await tick(), await tick()]).toMatchObject([
    { look: 30, fire: true },
    { look: 0, fire: true },
  ]);
});

test('a stick follows the camera, and keys can be rebound', async () => {
  const { page } = lab;
  await page.evaluate(() => open().then(() => run.input.turn('move', Math.PI / 2)));
  await page.keyboard.down('KeyW');
  expect((await tick()).move).toEqual([-1, 0]);
  await page.evaluate(
    () => void run.input.nextSource().then((source) => run.input.rebind({ jump: [source] })),
  );
  await page.keyboard.press('KeyZ');
  await page.keyboard.press('Space');
  expect((await tick()).jumps).toBe(0);
  await page.keyboard.press('KeyZ');
  expect((await tick()).jumps).toBe(1);
  await expect(page.evaluate(() => run.input.rebind({ move: ['KeyW'] }))).rejects.toThrow(
    /left, right, up, down/,
  );
});

test('a gamepad has a dead zone, and lets go when unplugged', async () => {
  const plug = (axes) =>
    lab.page.evaluate(
      (axes) =>
        Object.assign(navigator, {
          getGamepads: () => [
            null,
            axes && { connected: true, mapping: 'standard', axes, buttons: [{ value: 1 }] },
          ],
        }) && 0,
      axes,
    );
  await lab.page.evaluate(() => open());
  const afterPolling = async (axes) => [await plug(axes), await tick(), await tick()][2];
  expect(await afterPolling([0.1, 0.05, 0, 0])).toMatchObject({ move: [0, 0], jump: true });
  expect(await afterPolling([0, 0.575, 0, -1])).toMatchObject({ move: [0, 0.5], gas: 1 });
  expect(await afterPolling(null)).toMatchObject({ move: [0, 0], jump: false });
});

test('pedals are passed over, and the gamepad beside them is the first player’s', async () => {
  await lab.page.evaluate(async () => {
    await open();
    navigator.getGamepads = () => [
      { connected: true, mapping: '', axes: [-1, -1, -1], buttons: [] },
      { connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons: [{ value: 1 }] },
    ];
  });
  await tick();
  expect(await tick()).toMatchObject({ move: [0, 0], jump: true });
});

test('where the host forbids gamepads, the game runs on keys', async () => {
  const { page } = lab;
  const body = await (await fetch(page.url())).text();
  await page.setRequestInterception(true);
  const headers = { 'Permissions-Policy': 'gamepad=()' };
  page.once('request', async (request) => {
    await request.respond({ body, headers, contentType: 'text/html' });
    await page.setRequestInterception(false);
  });
  await lab.load();
  await expect(page.evaluate(() => navigator.getGamepads())).rejects.toThrow(/permissions policy/i);
  await page.evaluate(() => open());
  await page.keyboard.down('KeyW');
  expect((await tick()).move).toEqual([0, -1]);
});

test('touch controls keep out of the safe areas', async () => {
  const { page } = lab;
  await page.setViewport({ width: 700, height: 320, hasTouch: true });
  const session = await page.createCDPSession();
  await session.send('Emulation.setSafeAreaInsetsOverride', { insets: { left: 59, right: 47, bottom: 21 } });
  const [stick, button] = await page.evaluate(async () => {
    await open();
    const controls = touchControls(run, { always: true }).querySelectorAll('[data-touch]');
    return Array.from(controls, (element) => element.getBoundingClientRect().toJSON());
  });
  expect([stick.left, 700 - button.right, 320 - stick.bottom]).toEqual([59 + 28, 47 + 24, 21 + 28]);
});

test('three fingers work the stick and two buttons at once', async () => {
  const { page } = lab;
  await page.setViewport({ width: 390, height: 700, hasTouch: true });
  await lab.load();
  const points = await page.evaluate(async () => {
    await open();
    return Array.from(touchControls(run).querySelectorAll('[data-touch]'), (element, id) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { id, x: x + width / 2 + (id === 0 ? 50 : 0), y: y + height / 2 };
    });
  });
  const session = await page.createCDPSession();
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: points });
  expect(await tick()).toMatchObject({ move: [1, 0], jump: true, fire: true });
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [points[1]] });
  expect(await tick()).toMatchObject({ move: [1, 0], jump: false, fire: true });
});

test('a touch button steps an integer, round to its first value', async () => {
  const { page } = lab;
  await lab.load();
  await page.evaluate(async () => {
    await open();
    touchControls(run, { always: true, buttons: { gear: 'Gear' } });
  });
  const gearAfterTap = async () => {
    await page.click('[data-touch=gear]');
    return (await tick()).gear;
  };
  expect([await gearAfterTap(), await gearAfterTap(), await gearAfterTap()]).toEqual([2, 3, 1]);
});

test('number keys pick an integer, which stays picked, and a choice can step', async () => {
  const { page } = lab;
  await page.evaluate(() => open({ controls: { stance: { next: ['KeyX'] } } }));
  const after = (key) => page.keyboard.press(key).then(tick);
  expect([
    await tick(),
    await after('Digit3'),
    await after('Digit4'),
    await after('KeyX'),
    await after('KeyX'),
  ]).toMatchObject([
    { gear: 1, stance: 'stand' },
    { gear: 3 },
    { gear: 3 },
    { gear: 3, stance: 'crouch' },
    { stance: 'stand' },
  ]);
  await page.evaluate(() => run.input.set({ gear: 2 }));
  expect((await tick()).gear).toBe(2);
  await expect(page.evaluate(() => run.input.rebind({ gear: { 7: ['KeyZ'] } }))).rejects.toThrow(
    'controls.gear must give a list for some of its values',
  );
});

test('an angle column turns the short way round', async () => {
  const yaws = await lab.page.evaluate(async () => {
    await open({ columns: ['tank.yaw'] });
    run.input.set({ aim: 3 });
    await frames(6);
    run.input.set({ aim: -3 });
    const seen = [];
    await frames(24, 1000 / 240, () => seen.push(run.entity(1).get('tank.yaw')));
    return seen;
  });
  expect([yaws[0], yaws.at(-1)]).toEqual([3, -3]);
  expect(new Set(yaws).size).toBeGreaterThan(3);
  expect(Math.max(...yaws.map(Math.cos))).toBeCloseTo(Math.cos(3));
});
