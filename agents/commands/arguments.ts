import { z } from 'zod';

export const projectArgument = z.string().default('.').describe("a project's folder, or a bare game file");
export const outArgument = z
  .string()
  .optional()
  .describe('the folder for tapes and pictures (default: .sametick in the project)');
export const seedArgument = z.int().default(1).describe('the seed');
export const watchedTapeArgument = z
  .string()
  .optional()
  .describe("the tape to follow (default: the project's tapes/win.json)");
export const chromeArgument = z
  .string()
  .optional()
  .describe('the path of Chrome or Chromium (default: SAMETICK_BROWSER, else an installed one)');
export const gameArgument = z.string().default('src/game.ts').describe('the game file');
export const tapeArgument = z.string().describe('a tape file');
export const browserArgument = z
  .string()
  .optional()
  .describe(
    'chromium, firefox, webkit or the path of a browser (default: SAMETICK_BROWSER, else an installed Chrome)',
  );
export const portArgument = z.int().min(0).max(65535).default(0).describe('the port; 0 takes a free one');
export const profileArgument = z.enum(['desktop', 'phone']).default('desktop').describe('the device');
