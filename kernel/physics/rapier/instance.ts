import { Heap, type HeapExports } from '../heap/heap.js';
import { type HookExports, RapierHooks } from './hooks.js';
import type { RapierNamespace, Raw } from './internals.js';
import type { Owner } from './owner.js';

export type Glue = (exports: object, webAssembly: object, registry: object) => void;

/** One copy of Rapier: its JavaScript classes and its heap. It serves one simulation at a time. */
export class RapierInstance {
  readonly rapier = {} as RapierNamespace;
  heap!: Heap;
  hooks!: RapierHooks;
  owner: Owner | undefined;
  /** True while the kernel or Rapier itself is the caller, whose calls need no checks. */
  trusted = false;
  /** The Rapier call whose callback is running, if that call has the world borrowed. */
  borrowedBy: string | undefined;
  /** Heap objects made since the last sweep. */
  readonly #temporaries: Raw[] = [];

  static async create(glue: Glue, module: WebAssembly.Module): Promise<RapierInstance> {
    const self = new RapierInstance();
    const webAssembly = {
      Instance: WebAssembly.Instance,
      async instantiate(_blanked: unknown, imports: object) {
        const instance = await WebAssembly.instantiate(module, {
          ...imports,
          sametick: {
            extend: (pages: number) => self.heap.extend(pages),
            modifyContacts: (context: number, distance: number) =>
              self.hooks.modifyContacts(context, distance),
            onHeightfieldRay: (...args: Parameters<RapierHooks['onHeightfieldRay']>) =>
              self.hooks.onHeightfieldRay(...args),
          },
        });
        self.heap = new Heap(instance.exports as HeapExports);
        self.hooks = new RapierHooks(instance.exports as HookExports, self.heap);
        return { instance, module };
      },
    };
    // Real finalizers would free memory that a restore has already given back. This one lists what `sweep` frees.
    class Finalizers {
      register(raw: Raw): void {
        self.#temporaries.push(raw);
      }
      unregister(raw: Raw): void {
        if (self.#temporaries.at(-1) === raw) self.#temporaries.pop();
      }
    }
    glue(self.rapier, webAssembly, Finalizers);
    await self.rapier.init();
    return self;
  }

  /** The simulation in which a wrapper stands for something. */
  ownerFor(wrapper: object, call: string): Owner {
    if (this.owner?.holds(wrapper)) return this.owner;
    throw new Error(
      `${call}: this object was removed, rolled back or made elsewhere; keep the entity, and ask the world for its body in each tick`,
    );
  }

  /** Runs the kernel's own calls into Rapier. */
  trust<T>(work: () => T): T {
    const outer = this.trusted;
    this.trusted = true;
    try {
      return work();
    } finally {
      this.trusted = outer;
    }
  }

  /** Heap objects made by `work` outlive the tick. */
  keep<T>(work: () => T): T {
    const count = this.#temporaries.length;
    const result = this.trust(work);
    this.#temporaries.length = count;
    return result;
  }

  /** Frees what Rapier's own wrappers forgot to, such as the vector in `setHalfExtents`. */
  sweep(): void {
    for (let raw = this.#temporaries.pop(); raw; raw = this.#temporaries.pop())
      if (raw.__wbg_ptr !== 0) raw.free();
  }

  /** After a restore, the temporaries point at memory that is no longer theirs, so they must not be freed. */
  forgetTemporaries(): void {
    for (const raw of this.#temporaries.splice(0)) raw.__wbg_ptr = 0;
    this.trusted = false;
    this.borrowedBy = undefined;
  }
}
