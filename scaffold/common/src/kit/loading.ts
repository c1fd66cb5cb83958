// The page's `#loading` screen. It stays until the first frame, and says why if that never comes.
import { add } from './dom.js';

const screen = () => document.querySelector('#loading');

/** From 0 to 1. Pass it to `start` as `onProgress`. */
export function showProgress(fraction: number): void {
  screen()?.querySelector('progress')?.setAttribute('value', String(fraction));
}

/** `stage.loop` calls this. A page with a loop of its own calls it in its first frame. */
export function hideLoading(): void {
  screen()?.remove();
}

function showFailure(error: unknown): void {
  const loading = screen();
  if (!loading || loading.querySelector('[role=alert]')) return;
  const message = error instanceof Error ? error.message : String(error);
  const reason = /WebGL context/.test(message)
    ? 'it needs WebGL 2. Turn on graphics acceleration in this browser, or try another.'
    : message;
  loading.querySelector('progress')?.remove();
  add(loading, 'p', '', `The game could not start: ${reason}`).role = 'alert';
}

screen()?.querySelector('.late')?.remove();
addEventListener('error', (event) => showFailure(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => showFailure(event.reason));
