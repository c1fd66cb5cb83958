import type { PhysicsHost } from './bodies/physics-world.js';
import { correctVehicles } from './controllers/vehicle.js';
import { installCorrections } from './corrections/install.js';
import { installJoints } from './joints.js';
import { installLimits } from './limits.js';
import { installOverrides } from './overrides.js';
import { Physics } from './physics.js';
import { installFields } from './rapier/fields.js';
import { installGuards } from './rapier/guards.js';
import { type Glue, RapierInstance } from './rapier/instance.js';
import { installSoftBodies } from './soft-bodies.js';

/** A larger heap is left to the garbage collector: memory cannot shrink. */
const MAX_SPARE_BYTES = 64 * 1024 * 1024;

/** One compiled flavour of Rapier. Only code that imports this file carries Rapier. */
export class PhysicsBuild {
  /** A restart reuses the instance that it just gave up, so it waits for no collection and keeps its optimised code. */
  #spare: RapierInstance | undefined;

  constructor(
    readonly flavour: { readonly digest: string; readonly glue: Glue },
    readonly module: WebAssembly.Module,
  ) {}

  /** Resolves to a function that makes one simulation's physics. */
  async reserve(): Promise<(host: PhysicsHost) => Physics> {
    const spare = this.#spare;
    this.#spare = undefined;
    const instance = spare ?? (await this.#create());
    return (host) => new Physics(instance, host, () => this.#takeBack(instance));
  }

  async #create(): Promise<RapierInstance> {
    const instance = await RapierInstance.create(this.flavour.glue, this.module);
    const { rapier } = instance;
    const owner = () => instance.owner as Physics;
    installOverrides(rapier, owner);
    installCorrections(rapier, owner);
    correctVehicles(rapier, owner);
    installSoftBodies(rapier, owner);
    installJoints(rapier, owner);
    installLimits(rapier, owner);
    installFields(instance);
    // Last, so that the guards run before all the above.
    installGuards(instance);
    return instance;
  }

  #takeBack(instance: RapierInstance): void {
    instance.owner = undefined;
    instance.forgetTemporaries();
    if (instance.heap.bytes.length > MAX_SPARE_BYTES) return;
    instance.heap.reset();
    this.#spare = instance;
  }
}
