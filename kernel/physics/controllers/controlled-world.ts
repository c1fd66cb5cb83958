import type { CorrectedWorld } from '../corrections/corrections.js';
import type { Controllers } from './controllers.js';

/** What controllers see of `Physics`. */
export interface ControlledWorld extends CorrectedWorld {
  readonly controllers: Controllers;
}
