import type { RapierNamespace } from '../rapier/internals.js';
import { keepContactsCurrent } from './contacts.js';
import type { CorrectedWorld } from './corrections.js';
import { watchColliders } from './corrections.js';
import { honourJointSettings } from './joints.js';
import { keepMassCurrent } from './mass.js';
import { checkRanges } from './ranges.js';
import { keepQueriesCurrent } from './search-tree.js';
import { honourSettings } from './settings.js';

export function installCorrections(rapier: RapierNamespace, owner: () => CorrectedWorld): void {
  watchColliders(rapier, owner);
  keepQueriesCurrent(rapier, () => owner().corrections.searchTree);
  keepContactsCurrent(rapier, owner);
  keepMassCurrent(rapier, owner);
  honourJointSettings(rapier, owner);
  // Last, so that a refused call has changed nothing.
  honourSettings(rapier);
  checkRanges(rapier);
}
