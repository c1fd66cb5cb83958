import { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import type { ReplayResult } from '../checks/replay.js';
import { gameArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table, verdict } from './format.js';

export const replay = defineCommand({
  name: 'replay',
  summary: 'replay tapes in Node against their stored hashes and expectations',
  positional: ['tapes'],
  args: z.object({
    tapes: z.array(z.string()).min(1).describe('tape files'),
    game: gameArgument,
    update: z.boolean().optional().describe('record the hashes again, if the expectations hold'),
    until: z.int().min(0).optional().describe('stop once this many ticks have run'),
    dump: z.boolean().optional().describe('print the last state as JSON'),
  }),
  async run({ tapes: paths, game, ...options }, { progress }) {
    const { GameFile } = await import('../../bindings/node/game-file.js');
    const { openTape } = await import('../project/tapes.js');
    const { replayTape } = await import('../checks/replay.js');
    if (options.dump && paths.length > 1) throw new UsageError('--dump shows one tape; name only one');
    const file = await GameFile.open(game);
    // Every file is checked before any is run or rewritten.
    const opened = [];
    for (const path of paths) opened.push(await openTape(path, file.game, options.update));
    const tapes: (ReplayResult & { tape: string })[] = [];
    for (const tape of opened)
      tapes.push({ tape: tape.path, ...(await replayTape(file, tape, { ...options, progress })) });
    const sum = (key: 'ticks' | 'compared') => tapes.reduce((total, tape) => total + tape[key], 0);
    const linesOf = (key: 'problems' | 'warnings') =>
      tapes.flatMap((each) => each[key].map((line) => (tapes.length > 1 ? `${each.tape}: ${line}` : line)));
    const { tape: _, ...shown } = tapes.find((tape) => !tape.ok) ?? (tapes.at(-1) as (typeof tapes)[number]);
    return {
      ...shown,
      problems: linesOf('problems'),
      warnings: linesOf('warnings'),
      ticks: sum('ticks'),
      compared: sum('compared'),
      tapes: tapes.map(({ dump: _, ...tape }) => tape),
    };
  },
  format(result) {
    const { tapes, ok } = result;
    const dump = result.dump && JSON.stringify(result.dump, null, 2);
    // A dump alone can be saved for `diff`.
    if (dump && ok) return dump;
    const rows = tapes.map((tape) => [
      tape.tape,
      tape.ticks,
      tape.compared,
      tape.hash,
      tape.updated ? 'updated' : verdict(tape),
    ]);
    const heading = ['tape', 'ticks', 'compared', 'last hash', 'result'];
    return formatResult(result, ...(dump ? [dump] : []), table([heading, ...rows]));
  },
});
