import { dirname } from 'node:path';
import { normalizePath } from 'vite';
import { assetFile } from '../node/assets.js';
import { GameFile } from '../node/game-file.js';
import type { ViteSettings } from '../node/vite-config/settings.js';

/** The game file as it is on disk now. It is bundled again after each change to one of its files. */
export class Linker {
  /** The game's sources and assets. A failed build keeps the last list. */
  files = new Set<string>();
  /** The last build that succeeded, which is the one that a page runs. */
  working: GameFile | undefined;
  #opened: Promise<GameFile> | undefined;
  #latest: Promise<unknown> = Promise.resolve();
  #broken = false;

  constructor(
    readonly path: string,
    readonly settings: ViteSettings,
    readonly onBuilt: (file: GameFile) => void,
  ) {}

  open(): Promise<GameFile> {
    // Builds take turns, so that a slow one cannot finish after a newer one.
    this.#opened ??= this.#latest.then(() => this.#build());
    this.#latest = this.#opened.catch(() => {});
    return this.#opened;
  }

  async #build(): Promise<GameFile> {
    try {
      const file = await GameFile.open(this.path, this.settings);
      const { assets } = file.game;
      const assetFiles = Object.values(assets).map((asset) => assetFile(asset, dirname(this.path)));
      this.files = new Set([...file.bundle.sources, ...assetFiles].map(normalizePath));
      await Promise.all(Object.keys(assets).map((name) => file.readAsset(name)));
      for (const part of file.assetParts) this.files.add(normalizePath(part));
      this.working = file;
      this.#broken = false;
      this.onBuilt(file);
      return file;
    } catch (error) {
      this.#broken = true;
      throw error;
    }
  }

  /** Any file may fix a broken build: one that it failed to import, for example. A new one may match a glob. */
  dependsOn(file: string, isNew: boolean): boolean {
    return this.#broken || this.files.has(file) || (isNew && this.working?.bundle.globs === true);
  }

  changed(file: string, isNew: boolean): void {
    if (this.dependsOn(file, isNew)) this.#opened = undefined;
  }
}
