import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import { TraceMap } from '@jridgewell/trace-mapping';
import type { Tree } from '../../kernel/data/data.js';
import { within } from '../../kernel/data/errors.js';
import type { Game, GameSource } from '../../kernel/game/game.js';
import { evaluateGame, type GameFactory } from '../../kernel/game/game-module.js';
import { type LoadedGame, load } from '../../kernel/timeline/start.js';
import type { Asset } from '../../kernel/world/assets.js';
import { PromiseCache } from '../promise-cache.js';
import { mapStack } from '../source-maps/stack.js';
import { bakeAsset } from './assets.js';
import { bundleGame, FACTORY_PARAMETERS, type GameBundle } from './bundle.js';
import { platform } from './platform.js';
import type { ViteSettings } from './vite-config/settings.js';

/** A game file, bundled once and ready to be loaded afresh any number of times. */
export class GameFile {
  /** The first load. Use it for the game's declarations, and `load` for running it. */
  readonly game: Game;
  readonly #factory: GameFactory;
  readonly #source: GameSource;
  /** The files that the assets read so far refer to, such as a .gltf's buffers. */
  readonly assetParts = new Set<string>();
  readonly #baked = new PromiseCache((name: string) =>
    bakeAsset(this.game.assets[name] as Asset, dirname(this.bundle.file), (path) =>
      this.assetParts.add(path),
    ),
  );

  constructor(readonly bundle: GameBundle) {
    const filename = `sametick:${bundle.digest}`;
    this.#factory = compileFunction(bundle.code, FACTORY_PARAMETERS, { filename }) as GameFactory;
    this.#source = {
      digest: bundle.digest,
      readAsset: (name) => this.readAsset(name),
      mapStack(stack) {
        const map = new TraceMap(bundle.map);
        return mapStack(stack, (script) => (script === filename ? map : undefined));
      },
    };
    this.game = this.evaluate().default;
  }

  static async open(path: string, settings?: ViteSettings): Promise<GameFile> {
    const bundle = await bundleGame(path, settings);
    return within(path, () => new GameFile(bundle));
  }

  readAsset(name: string): Promise<Uint8Array> {
    return this.#baked.get(name);
  }

  /** The file's exports, with none of the module state of an earlier load. */
  evaluate(): Tree & { default: Game } {
    return evaluateGame(this.#factory, this.#source);
  }

  load(): Promise<LoadedGame> {
    return load(this.evaluate().default, platform);
  }
}
