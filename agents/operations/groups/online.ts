import type { Operation } from '../operation.js';
import { serve } from '../serve.js';

export const ONLINE = [serve] as readonly Operation[];
