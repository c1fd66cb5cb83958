// Each feature of the brief has checks of its own: keypoints and tapes that bear its name.
import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import type { Profile } from '../browser/device.js';
import type { GamePage } from '../browser/game-page.js';
import { type Keypoint, readContract, runKeypoint } from '../checks/contract/contract.js';
import { playthrough } from '../checks/playthrough/playthrough.js';
import type { Context } from '../commands/command.js';
import { type Project, withProject } from '../project/project.js';
import type { TapeFile } from '../project/tapes.js';
import { type Feature, featureName, readBrief } from './brief.js';
import { readProgress } from './progress.js';
import { tapesIn } from './tapes.js';
import { withTemplate } from './template.js';

interface CheckedFeature extends Feature {
  readonly keypoints: readonly Keypoint[];
  readonly tapes: readonly TapeFile[];
}

/** The brief's features that were not dropped. A check is for the longest name that its own begins with. */
async function featuresOf(project: Project): Promise<CheckedFeature[]> {
  const { dropped = [] } = await readProgress(project.root);
  const { features } = await readBrief(project.root);
  const ownerOf = (id: string) =>
    features
      .map(({ name }) => name)
      .sort((a, b) => b.length - a.length)
      .find((name) => `${featureName(id)}-`.startsWith(`${name}-`));
  const file = project.path('contract.json');
  const { keypoints } = existsSync(file) ? await readContract(file) : { keypoints: [] };
  const paths = await tapesIn(project.root);
  const checked: CheckedFeature[] = [];
  for (const feature of features.filter(({ name }) => !dropped.some((drop) => drop.feature === name))) {
    const own = paths.filter((path) => ownerOf(parse(path).name) === feature.name);
    const tapes = await Promise.all(own.map((path) => project.tape(path)));
    checked.push({
      ...feature,
      keypoints: keypoints.filter(({ id }) => ownerOf(id) === feature.name),
      tapes: tapes.filter(({ expect }) => expect.length > 0),
    });
  }
  return checked;
}

/** That each feature has a check which the template fails. `contract` and `replay` then show that the game passes it. */
export function checkFeatures(root: string): Promise<string[]> {
  return withProject(root, async (project) => {
    const { features: promised = [], dropped = [] } = await readProgress(root);
    const features = await featuresOf(project);
    const problems = promised
      .filter(
        (name) =>
          !features.some((each) => each.name === name) && !dropped.some((drop) => drop.feature === name),
      )
      .map(
        (name) =>
          `the feature "${name}" has left the brief; put it back, or record why: sametick director drop ${name} "the reason"`,
      );
    if (features.length === 0) return problems;
    await withTemplate(root, async (template) => {
      for (const { name, keypoints, tapes } of features) {
        let isTold = false;
        for (const tape of tapes) isTold ||= !(await template.passesTape(tape));
        for (const keypoint of keypoints) isTold ||= !(await template.passesKeypoint(keypoint));
        if (isTold) continue;
        problems.push(
          keypoints.length + tapes.length === 0
            ? `the feature "${name}" has no check; add a keypoint with the id "${name}" to contract.json, or tapes/${name}.json with an expect`
            : `the feature "${name}" has only checks that the untouched ${template.name} template passes too; expect something that only this feature causes`,
        );
      }
    });
    return problems;
  });
}

/** A win by hand, in which the hero and every feature show. One that is off the winning path may show in its own checks. */
export function playFeatures(root: string, profile: Profile, { progress }: Context) {
  return withProject(root, async (project) => {
    const features = await featuresOf(project);
    const follow = async (page: GamePage, { tape, ticks }: TapeFile) => {
      await page.reload({ tape });
      await page.step(ticks);
    };
    const check = async (page: GamePage, keypoint: Keypoint) => {
      await page.reload({ seed: 1 });
      await runKeypoint(page, keypoint);
    };
    return playthrough(project, project.evidence(`playthrough-${profile}`), {
      profile,
      progress,
      shows: [...new Set(features.map(({ shows }) => shows))],
      detours: (name) =>
        features
          .filter(({ shows }) => shows === name)
          .flatMap(({ keypoints, tapes }) => [
            ...keypoints.map((keypoint) => (page: GamePage) => check(page, keypoint)),
            ...tapes.map((tape) => (page: GamePage) => follow(page, tape)),
          ]),
    });
  });
}
