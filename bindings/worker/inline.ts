import { LocalHost } from './host.js';
import { loadLinkedGame } from './loader.js';

export const createHost = (): LocalHost => new LocalHost(loadLinkedGame);
