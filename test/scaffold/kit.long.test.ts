// What the kit gives every template: the menu, the loading screen's message, and a HUD that fits small screens.
import { describe, expect, onTestFinished, test } from 'vitest';
import { PATIENTLY, serve, useTemplates } from '../support/templates.js';

const { launched, built, open } = await useTemplates();
const UPRIGHT = { width: 320, height: 568, hasTouch: true, isMobile: true };
const SIDEWAYS = { ...UPRIGHT, width: 568, height: 260 };

const menuText = (page) => page.$eval('dialog', (dialog) => (dialog.open ? dialog.textContent : ''));

describe('the menu', () => {
  test('opens by key, finger and gamepad, stops the game, and mutes and restarts it', async () => {
    const { page, frames, press, observed, tape } = await open('starter', SIDEWAYS);
    const goesOn = async () => {
      const { secondsLeft } = await observed();
      await frames(2);
      return (await observed()).secondsLeft < secondsLeft;
    };
    await frames(14);
    await page.keyboard.press('KeyR');
    await frames(1);
    expect(await goesOn()).toBe(true);
    expect(await page.$eval('.notes', (notes) => notes.textContent)).toContain('Gather the embers');

    await page.keyboard.press('Escape');
    expect(await menuText(page)).toMatch(/Paused.*every ember.*Mute.*JumpSpaceAJump/s);
    expect(await goesOn()).toBe(false);
    await page.keyboard.press('Escape');
    expect([await menuText(page), await goesOn()]).toEqual(['', true]);

    await page.tap('.menu-button');
    await page.tap('dialog button:nth-child(2)');
    expect(await menuText(page)).toContain('Unmute');
    await page.keyboard.press('KeyM');
    expect(await menuText(page)).not.toContain('Unmute');
    await page.tap('dialog button');
    expect(await goesOn()).toBe(true);

    // The second gamepad's Start, then A on Resume; the first's Start, down twice, and A on Restart.
    await press(1, 9);
    expect(await goesOn()).toBe(false);
    await press(1, 0);
    await press(0, 9, 13, 13, 0);
    await frames(2);
    expect(await observed()).toMatchObject({ playing: false, secondsLeft: 30 });
    expect((await tape()).inputs.filter(({ set }) => set?.jump)).toEqual([]);
  });

  test('opens when the player frees the mouse, takes it again, and stays shut at a result', async () => {
    const { page, frames, send } = await open('platformer', { width: 320, height: 400 });
    const state = () =>
      page.evaluate(() => ({
        captured: document.pointerLockElement !== null,
        menu: document.querySelector('dialog').open,
      }));
    await page.mouse.click(160, 250);
    await expect.poll(state, PATIENTLY).toEqual({ captured: true, menu: false });
    // As the browser does on Escape.
    await page.evaluate(() => document.exitPointerLock());
    await expect.poll(state, PATIENTLY).toEqual({ captured: false, menu: true });
    await page.click('dialog button');
    await expect.poll(state, PATIENTLY).toEqual({ captured: true, menu: false });
    await page.evaluate(() => {
      globalThis.freed = new Promise((resolve) => document.addEventListener('pointerlockchange', resolve));
    });
    await send('test:lost');
    await frames();
    await page.evaluate(() => freed.then(() => {}));
    expect(await state()).toEqual({ captured: false, menu: false });
  });
});

test('the platformer does not say that it saved when storage refused', async () => {
  const { page, frames, send } = await open('platformer', { width: 160, height: 100 });
  await frames(1);
  const flag = await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
    const { x, y, z } = __SAMETICK_HARNESS__.run.entities('flag').at(-1).position();
    // The words fade on the real clock.
    globalThis.toasts = [];
    const toast = document.querySelector('.toast');
    new MutationObserver(() => toasts.push(toast.textContent)).observe(toast, { childList: true });
    return { x, y: y + 1, z };
  });
  await send('test:player', flag);
  await frames();
  await expect.poll(() => page.evaluate('toasts.join()'), PATIENTLY).toMatch(/Checkpoint/);
  expect(await page.evaluate('toasts.join()')).not.toMatch(/Checkpoint saved/);
});

const withoutWebGl = () => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null });
const withThrow = () =>
  Object.defineProperty(globalThis, 'devicePixelRatio', {
    get() {
      throw new Error('<b>planted</b>');
    },
  });

test.each([
  ['starter', 'needs WebGL 2', withoutWebGl],
  ['strategy', 'needs WebGL 2', withoutWebGl],
  ['racer', '<b>planted</b>', withThrow],
])('the loading screen of the %s says "%s"', async (name, message, prepare) => {
  const page = await launched.newPage();
  onTestFinished(() => page.close());
  await page.evaluateOnNewDocument(prepare);
  await page.goto(await serve(await built(name)));
  await expect
    .poll(() => page.$eval('#loading', (screen) => screen.textContent), PATIENTLY)
    .toContain(message);
});

test('the loading screen speaks up if the script does not arrive', async () => {
  const page = await launched.newPage();
  onTestFinished(() => page.close());
  await page.setRequestInterception(true);
  page.on('request', (request) => (request.url().endsWith('.js') ? request.abort() : request.continue()));
  await page.goto(await serve(await built('starter')));
  await page.waitForSelector('#loading ::-p-text(check the connection and reload)', { visible: true });
});

/** Runs in the page. Names each part of the HUD that is cut off, or that covers another. */
function layoutFaults() {
  for (const animation of document.getAnimations()) animation.cancel();
  const parts = [
    ...document.querySelectorAll(
      '.counter, .banner, .note, .side, .menu-button, [data-touch], .orders button, .tally, .screen svg',
    ),
  ]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .map((element) => ({
      element,
      name: element.outerHTML.slice(0, 60),
      box: element.getBoundingClientRect(),
    }));
  const cutOff = ({ element, box }) =>
    Math.min(box.left, box.top, innerWidth - box.right, innerHeight - box.bottom) < 0 ||
    element.scrollWidth > element.clientWidth + 1 ||
    element.scrollHeight > element.clientHeight + 1;
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  // A result stands over the map, and so over its numbers.
  const overTheMap = (a, b) => a.element.matches('.tally') && b.element.matches('.banner');
  return parts.flatMap((part, index) => [
    ...(cutOff(part) ? [`${part.name} is cut off`] : []),
    ...parts
      .slice(index + 1)
      .filter((other) => meet(part.box, other.box) && !overTheMap(part, other))
      .map((other) => `${part.name} meets ${other.name}`),
  ]);
}

test.each(['starter', 'platformer', 'racer', 'strategy'])(
  'the %s fits a small phone both ways up',
  async (name) => {
    const { page, frames, send } = await open(name, UPRIGHT);
    async function faults() {
      const found = [];
      for (const viewport of [SIDEWAYS, UPRIGHT]) {
        await page.setViewport(viewport);
        await page.evaluate(() => dispatchEvent(new Event('resize')));
        await frames(1);
        found.push(...(await page.evaluate(layoutFaults)));
      }
      return found;
    }
    expect(await faults()).toEqual([]);
    await frames(25);
    expect(await faults()).toEqual([]);
    await send('test:lost');
    await frames();
    expect(await faults()).toEqual([]);

    // The control.
    await page.addStyleTag({ content: '.banner { translate: -200px 60px }' });
    expect((await faults()).join()).toMatch(/cut off.*meets|meets.*cut off/);
  },
);
