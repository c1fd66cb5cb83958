import { bundleGame } from '../node/bundle.js';
import { PromiseCache } from '../promise-cache.js';

/** By path. As with an import, a process reads a game file once, however many tapes it judges or clients it runs. */
export const gameBundles = new PromiseCache((path: string) => bundleGame(path));
