import { typedFor } from 'sametick/react';
import type game from './game.js';

export const { RunProvider, useRun, useObserved } = typedFor<typeof game>();
