import type { Entity } from '../../../world/world.js';
import type { CorrectedWorld } from '../../corrections/corrections.js';
import type { Characters } from './characters.js';

/** What characters see of `Physics`. */
export interface CharacterWorld extends CorrectedWorld {
  readonly controllers: { readonly characters: Characters; entityOf(controller: object): Entity };
}
