import { assets } from '../assets.js';
import type { Operation } from '../operation.js';

export const ASSETS = [assets] as readonly Operation[];
