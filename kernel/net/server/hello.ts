import { type Build, compareBuilds } from '../../data/build-info.js';
import type { Tree } from '../../data/data.js';
import { requireObject, show } from '../../data/errors.js';
import type { LoadedGame } from '../../timeline/start.js';
import { ProtocolError } from '../protocol/link.js';
import { PROTOCOL } from '../protocol/wire.js';

/** How the build that a client's hello names differs from the server's. */
export function buildDifference({ protocol, game, build }: Tree, own: LoadedGame): string | undefined {
  if (protocol !== PROTOCOL) return `the protocol was ${show(protocol)} and is ${PROTOCOL}`;
  if (game !== own.game.name) return `the game was ${show(game)} and is ${show(own.game.name)}`;
  const theirs: Partial<Build> = requireObject('build', build);
  if (Object.keys(own.build).some((key) => !(key in theirs)))
    throw new ProtocolError('hello lacks part of its build');
  return (
    compareBuilds(theirs, own.build)
      .map(({ detail }) => detail)
      .join('; ') || undefined
  );
}
