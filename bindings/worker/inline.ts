import { Host } from './host.js';
import { loadLinkedGame } from './loader.js';

export const createHost = (): Host => new Host(loadLinkedGame);
