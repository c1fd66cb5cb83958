import { exposeHost } from './expose.js';
import { Host } from './host.js';
import { loadLinkedGame } from './loader.js';

exposeHost(new Host(loadLinkedGame), ['advance', 'guess']);
