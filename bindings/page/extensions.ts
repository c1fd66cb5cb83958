// The Vite plugin replaces this file with the tools that a build asks for, so that a production bundle holds none of them.
import type { Parts } from '../../kernel/world/world.js';
import type { Run } from './run.js';
import type { StartOptions } from './start.js';

export interface PageExtension {
  /** May change the options, before the run starts. */
  configure?(options: StartOptions<Parts>): StartOptions<Parts> | Promise<StartOptions<Parts>>;
  attach(run: Run): void;
  /** The run could not start. */
  fail?(error: unknown): void;
  /** An online run is starting, which no extension is given. */
  online?(): void;
}

export const extensions: readonly PageExtension[] = [];
