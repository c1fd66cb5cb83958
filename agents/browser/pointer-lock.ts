import type { Harness } from './harness.js';

/**
 * Stands in for pointer lock. Under the real one, headless Chrome floods itself with mouse moves, until one key
 * press takes seconds to arrive. Events stay real, with their `movementX`. This is sent to the page as text.
 */
export function emulatePointerLock(harness: Harness): void {
  let locked: Element | null = null;
  async function lock(element: Element | null): Promise<void> {
    if (element === locked) return;
    // A browser answers later, never within the call.
    await undefined;
    locked = element;
    document.dispatchEvent(new Event('pointerlockchange', { bubbles: true }));
  }
  Element.prototype.requestPointerLock = function () {
    return lock(this);
  };
  Document.prototype.exitPointerLock = () => void lock(null);
  Object.defineProperty(Document.prototype, 'pointerLockElement', { get: () => locked });

  const leave = (event: KeyboardEvent) => {
    if (event.code !== 'Escape' || !locked) return;
    event.stopImmediatePropagation();
    void lock(null);
  };
  addEventListener('keydown', leave, true);
  for (const type of ['pointermove', 'mousemove'])
    addEventListener(type, (event) => harness.isMouseLifted && event.stopImmediatePropagation(), true);
}
