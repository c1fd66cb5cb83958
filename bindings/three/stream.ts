// Loads what is near and frees what is far. It only reads the run, so no hash depends on it.
import { Group, type Object3D, Vector3 } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { messageOf, requireKnownKeys, show, UsageError } from '../../kernel/data/errors.js';
import type { EntityView } from '../page/entity-view.js';
import { bytesOf, type Disposable, Resources, resourcesOf } from './resources.js';
import type { ObjectFactory } from './views.js';

const MAX_LOADS = 4;
/** Distances are measured again after this many updates, and whenever a file arrives. */
const PLAN_EVERY = 8;
const RETRY_AFTER = 600;
/** What is on show counts as this much nearer, so that standing at a boundary loads nothing twice. */
const STICKINESS = 0.9;

export interface Level {
  readonly url: string;
  /** It is shown up to this distance from the viewer. */
  readonly within: number;
}

export interface StreamOptions {
  /** Such as a `GLTFLoader`. */
  loader: { loadAsync(url: string): Promise<{ scene: Object3D }> };
  /** For geometry and textures together. Far models get a coarser level, or none, to stay within it. Default 256 MB. */
  budgetBytes?: number;
  /** Runs once for each loaded file, before it is copied: to turn on shadows, for example. */
  prepare?(model: Object3D, url: string): void;
  /** Default: `reportError`. The file is tried again later. */
  onError?(error: Error): void;
}

export interface StreamStats {
  readonly files: number;
  readonly bytes: number;
  readonly loading: number;
}

interface Place {
  readonly anchor: Object3D;
  readonly levels: readonly Level[];
  shown?: { readonly url: string; readonly object: Object3D; readonly resources: Disposable[] };
  distance: number;
  wanted?: string;
}

function checkLevels(levels: readonly Level[]): void {
  const rising = (level: Level, index: number) =>
    typeof level?.url === 'string' && level.within > (levels[index - 1]?.within ?? 0);
  if (!Array.isArray(levels) || levels.length === 0 || !levels.every(rising))
    throw new UsageError(`levels must be a list of { url, within }, the nearest first, got ${show(levels)}`);
}

export class ModelStream {
  readonly #budgetBytes: number;
  readonly #places = new Map<Object3D, Place>();
  readonly #loaded = new Map<string, { readonly scene: Object3D; readonly held: Disposable[] }>();
  readonly #loading = new Set<string>();
  /** Known from a file's first load, and kept, so that one too large is not fetched again to find that out. */
  readonly #sizes = new Map<string, number>();
  readonly #retryAt = new Map<string, number>();
  readonly #resources = new Resources();
  readonly #viewer = new Vector3();
  readonly #idle: (() => void)[] = [];
  #updates = 0;
  #planAt = 0;

  /** @internal */
  constructor(private readonly options: StreamOptions) {
    requireKnownKeys('option of streamModels', options, ['loader', 'budgetBytes', 'prepare', 'onError']);
    const { loader, budgetBytes = 256 * 1024 * 1024 } = options ?? {};
    if (typeof loader?.loadAsync !== 'function')
      throw new UsageError('streamModels needs a loader, as in { loader: new GLTFLoader() }');
    if (!(budgetBytes > 0)) throw new UsageError(`budgetBytes must be above 0, got ${show(budgetBytes)}`);
    this.#budgetBytes = budgetBytes;
  }

  /** Returns an empty group, for you to place in the scene. It holds the level that its distance calls for. */
  add(levels: readonly Level[]): Group {
    checkLevels(levels);
    const anchor = new Group();
    this.#places.set(anchor, { anchor, levels, distance: Infinity });
    return anchor;
  }

  remove(anchor: Object3D): void {
    const place = this.#places.get(anchor);
    if (place) this.#show(place);
    this.#places.delete(anchor);
    anchor.removeFromParent();
  }

  /** A view for `bindScene`. */
  view(levels: readonly Level[] | ((entity: EntityView) => readonly Level[])): ObjectFactory {
    return (entity) => {
      const object = this.add(typeof levels === 'function' ? levels(entity) : levels);
      return { object, dispose: () => this.remove(object) };
    };
  }

  /** Call it in each frame, after `run.frame`, with the camera. */
  update(viewer: Object3D): void {
    viewer.getWorldPosition(this.#viewer);
    if (++this.#updates >= this.#planAt) this.#plan();
  }

  /** Updates at once, and resolves when all that the viewer needs has arrived or failed: for a loading screen. */
  settle(viewer: Object3D): Promise<void> {
    return new Promise((resolve) => {
      this.#idle.push(resolve);
      this.#planAt = 0;
      this.update(viewer);
    });
  }

  get stats(): StreamStats {
    const bytes = [...this.#loaded.keys()].reduce((sum, url) => sum + (this.#sizes.get(url) ?? 0), 0);
    return { files: this.#loaded.size, bytes, loading: this.#loading.size };
  }

  dispose(): void {
    for (const anchor of this.#places.keys()) this.remove(anchor);
    this.#plan();
  }

  /** Returns a function that adds a file to `taken`, unless that would pass the budget. */
  #budget(taken: Set<string>): (url: string) => boolean {
    let bytes = 0;
    return (url) => {
      const more = taken.has(url) ? 0 : (this.#sizes.get(url) ?? 0);
      if (bytes + more > this.#budgetBytes) return false;
      bytes += more;
      taken.add(url);
      return true;
    };
  }

  /** The places in range, the nearest first. The others are emptied. */
  #inRange(): Place[] {
    const near: Place[] = [];
    const position = new Vector3();
    const rank = ({ distance, shown }: Place) => distance * (shown ? STICKINESS : 1);
    for (const place of this.#places.values()) {
      place.distance = place.anchor.getWorldPosition(position).distanceTo(this.#viewer);
      if (rank(place) <= (place.levels.at(-1) as Level).within) near.push(place);
      else this.#show(place);
    }
    return near.sort((a, b) => rank(a) - rank(b));
  }

  #plan(): void {
    this.#planAt = this.#updates + PLAN_EVERY;
    const near = this.#inRange();
    const wanted = new Set<string>();
    const want = this.#budget(wanted);
    for (const place of near) {
      const reaches = ({ url, within }: Level) =>
        place.distance * (url === place.shown?.url ? STICKINESS : 1) <= within;
      const usable = ({ url }: Level) => (this.#retryAt.get(url) ?? 0) <= this.#updates;
      place.wanted = place.levels.find((level) => reaches(level) && usable(level) && want(level.url))?.url;
    }

    // Until its level arrives, a place keeps the one that it has, if there is room.
    const kept = new Set<string>();
    const keep = this.#budget(kept);
    for (const url of wanted) if (this.#loaded.has(url)) keep(url);
    for (const place of near) {
      const url = place.wanted && this.#loaded.has(place.wanted) ? place.wanted : place.shown?.url;
      this.#show(place, url && keep(url) ? url : undefined);
    }
    for (const [url, { held }] of this.#loaded) {
      if (kept.has(url)) continue;
      this.#resources.release(held);
      this.#loaded.delete(url);
    }
    this.#resources.collect(true);

    for (const url of wanted)
      if (this.#loading.size < MAX_LOADS && !this.#loaded.has(url) && !this.#loading.has(url))
        void this.#load(url);
    if (this.#loading.size === 0) for (const resolve of this.#idle.splice(0)) resolve();
  }

  #show(place: Place, url?: string): void {
    if (place.shown?.url === url) return;
    place.shown?.object.removeFromParent();
    this.#resources.release(place.shown?.resources ?? []);
    place.shown = undefined;
    const file = url && this.#loaded.get(url);
    if (!file) return;
    // A copy shares geometry and materials, and has its own skeletons.
    const object = clone(file.scene);
    place.shown = { url, object, resources: resourcesOf(object) };
    this.#resources.retain(place.shown.resources);
    place.anchor.add(object);
  }

  async #load(url: string): Promise<void> {
    const { loader, prepare, onError = (error) => reportError(error) } = this.options;
    this.#loading.add(url);
    try {
      // Even a loader that throws at once must not plan again from inside a plan.
      const { scene } = await Promise.resolve().then(() => loader.loadAsync(url));
      prepare?.(scene, url);
      const held = resourcesOf(scene);
      this.#resources.retain(held);
      this.#loaded.set(url, { scene, held });
      this.#sizes.set(url, bytesOf(held));
    } catch (cause) {
      this.#retryAt.set(url, this.#updates + RETRY_AFTER);
      onError(new Error(`cannot load the model ${url}: ${messageOf(cause)}`, { cause }));
    } finally {
      this.#loading.delete(url);
      this.#plan();
    }
  }
}

/** Streams visual models by distance, within a budget of memory. */
export const streamModels = (options: StreamOptions): ModelStream => new ModelStream(options);
