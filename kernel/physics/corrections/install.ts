import { correctVehicles } from '../controllers/vehicle.js';
import type { Physics } from '../physics.js';
import { keepContactsCurrent } from './contacts.js';
import { watchColliders } from './corrections.js';
import { honourJointSettings } from './joints.js';
import { keepMassCurrent } from './mass.js';
import { checkRanges } from './ranges.js';
import { keepQueriesCurrent } from './search-tree.js';
import { honourSettings } from './settings.js';

export function installCorrections(instance: Physics['instance']): void {
  const { rapier } = instance;
  const owner = () => instance.owner as Physics;
  watchColliders(rapier, owner);
  keepQueriesCurrent(rapier, () => owner().corrections.searchTree);
  keepContactsCurrent(rapier, owner);
  keepMassCurrent(rapier, owner);
  correctVehicles(rapier, owner);
  honourJointSettings(rapier, owner);
  // Last, so that a refused call has changed nothing.
  honourSettings(rapier);
  checkRanges(rapier);
}
