// The worker of an online run. It is an entry of its own, so that an offline game downloads none of this.
import { exposeHost, push } from '../worker/expose.js';
import { loadLinkedGame } from '../worker/loader.js';
import { OnlineHost } from './online-host.js';

exposeHost(new OnlineHost(loadLinkedGame, push), ['advance']);
