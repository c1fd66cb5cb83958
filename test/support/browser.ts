// The one place where tests reach the tools' own browser and server, to start one or to serve a page.
import { hasVsync, launchBrowser } from '#dist/agents/browser/browser.js';
import { findBrowser } from '#dist/agents/browser/find-browser.js';

export { buildPage } from '#dist/agents/project/build-page.js';
export { listen, serveFolder, servePage } from '#dist/agents/project/server.js';

/** `options` are `clock` and `args`. The caller closes the result's `browser`. */
export async function startBrowser({ family = undefined, ...options } = {}) {
  return launchBrowser(await findBrowser(family), options);
}

/** The clock that `verify` should report with this machine's browser. */
export const expectedClock = async () => (hasVsync(await findBrowser()) ? 'real' : 'injected');
