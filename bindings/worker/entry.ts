import { exposeHost } from './expose.js';
import { LocalHost } from './host.js';
import { loadLinkedGame } from './loader.js';

exposeHost(new LocalHost(loadLinkedGame), ['advance', 'guess']);
