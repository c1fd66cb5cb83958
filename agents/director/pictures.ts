// The pictures that the scorecard is about.
import { basename, join } from 'node:path';
import { digest } from '../../kernel/data/hasher.js';
import { followTape } from '../browser/follow.js';
import { playthrough } from '../checks/playthrough/playthrough.js';
import { saveEvidence } from '../project/files.js';
import type { Progress } from '../project/progress.js';
import type { Project } from '../project/project.js';

/** Where along the win the upright pictures are taken. */
const UPRIGHT_AT = [0.15, 0.6];

/** Of the site that the project builds to, so that a file which is not in it does not count. */
export async function digestBuild(project: Project): Promise<string> {
  return digest((await project.readBuild('test')).flat());
}

/** At the start, in mid-input, at events and at the win, and then upright on a phone. Paths are from the project's folder. */
export async function shoot(
  project: Project,
  progress: Progress,
): Promise<{ paths: string[]; problems: readonly string[] }> {
  const folder = '.sametick/director/pictures';
  const played = await playthrough(project, join(project.root, folder), { progress });
  // A game that a hand cannot win yet still has a look. The release gate rejects it for the rest.
  if (!played.tape) return { paths: [], problems: played.problems };
  const paths = [...played.pictures];
  // The phone follows a tape, because its touch controls may come later.
  const tape = await project.tape(played.tape);
  const stops = UPRIGHT_AT.map((share) => Math.round(tape.ticks * share));
  const { problems } = await followTape(
    project,
    { ...tape, ticks: Math.max(1, ...stops), expect: [] },
    { profile: 'phone', stride: tape.ticks + 1, stops, progress },
    async (page, tick) => {
      if (!stops.includes(tick)) return;
      const name = `upright-${stops.indexOf(tick) + 1}.png`;
      paths.push(await saveEvidence(join(project.root, folder), name, await page.driver.screenshot()));
    },
  );
  return { paths: paths.map((path) => `${folder}/${basename(path)}`), problems };
}
