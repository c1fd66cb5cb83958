// The template that a project was made from, untouched. What holds of it says nothing about the game that was asked for.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readText, writeAtomically } from '../../bindings/node/files.js';
import { ACTIVE_PLAY } from '../../bindings/test-hooks/controller.js';
import { GameError, UsageError } from '../../kernel/data/errors.js';
import { type Expectation, unmet, valueAt } from '../../kernel/tape/expect.js';
import { startPlaying } from '../bots/playing.js';
import { PageGameError } from '../browser/driver.js';
import { GamePage } from '../browser/game-page.js';
import { act, CONTRACT_VIEWPORT, type Keypoint } from '../checks/contract/contract.js';
import { readJson } from '../project/files.js';
import { listTemplates, readTemplate, type Template } from '../project/new/templates.js';
import { type Project, withProject } from '../project/project.js';
import type { TapeFile } from '../project/tapes.js';

const manifestSchema = z.object({ sametick: z.object({ template: z.string() }) });

/** `sametick new` names it in package.json. A project that does not is held against the starter. */
async function templateOf(project: string): Promise<Template> {
  const path = join(project, 'package.json');
  const named = existsSync(path)
    ? manifestSchema.safeParse(await readJson(path)).data?.sametick.template
    : undefined;
  const find = (wanted?: string) => listTemplates().find(({ name }) => name === wanted);
  return find(named) ?? (find('starter') as Template);
}

/** The template skips what it cannot do. Only the expectations may fail it, or any check with a new command would. */
async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof PageGameError || error instanceof GameError))
      throw error;
  }
}

class Untouched {
  #page: GamePage | undefined;

  constructor(
    readonly name: string,
    readonly project: Project,
  ) {}

  async passesTape({ tape, expect }: TapeFile): Promise<boolean> {
    const { file } = this.project;
    const { sim } = await startPlaying(file, { seed: tape.seed ?? 1 });
    const entries = (tape.inputs ?? []).toSorted((a, b) => a.tick - b.tick);
    let next = 0;
    const held = {};
    try {
      for (const claim of expect) {
        for (let tick = sim.tick; tick < claim.tick; tick++) {
          for (let entry = entries[next]; entry?.tick === tick; entry = entries[++next]) {
            const due = entry;
            if ('command' in due) await attempt(() => sim.send(due.command, due.args as never));
            if ('state' in due) await attempt(() => sim.setState(due.state as never));
            for (const [name, value] of Object.entries('set' in entry ? entry.set : {}))
              await attempt(() => {
                file.game.codec.pack({ [name]: value });
                Object.assign(held, { [name]: value });
              });
          }
          await attempt(() => sim.step([held]));
        }
        if (unmet(sim.observe(), claim)) return false;
      }
      return true;
    } finally {
      sim.dispose();
    }
  }

  /** Most checks read a key that the template does not observe, and need no browser. */
  async #lacksKeyOf(claims: readonly Expectation[]): Promise<boolean> {
    const { sim } = await startPlaying(this.project.file, { seed: 1 });
    const observed = sim.observe();
    sim.dispose();
    return claims.some(
      (claim) =>
        valueAt(observed, claim.path.split(/[.[]/)[0] as string) === undefined && unmet(observed, claim),
    );
  }

  async passesKeypoint({ state, actions, frames, expect }: Keypoint): Promise<boolean> {
    if (await this.#lacksKeyOf(expect)) return false;
    await this.#page?.reload({ seed: 1 });
    this.#page ??= await GamePage.open(this.project, { seed: 1, viewport: CONTRACT_VIEWPORT });
    const page = this.#page;
    await page.setState(ACTIVE_PLAY);
    for (const [key, value] of Object.entries(state)) await attempt(() => page.setState({ [key]: value }));
    for (const action of actions) await attempt(() => act(page, action));
    await attempt(() => page.step(frames));
    const observed = await page.observe();
    return !expect.some((claim) => unmet(observed, claim));
  }

  async close(): Promise<void> {
    await this.#page?.close();
  }
}

export async function withTemplate(
  project: string,
  work: (template: Untouched) => Promise<void>,
): Promise<void> {
  const template = await templateOf(project);
  // Inside the project, where its packages are.
  const parent = join(project, '.sametick/director');
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(join(parent, 'template-'));
  try {
    for (const [path, contents] of readTemplate(template))
      if (!path.startsWith('test/')) await writeAtomically(join(folder, path), contents);
    await withProject(folder, async (opened) => {
      const untouched = new Untouched(template.name, opened);
      await work(untouched).finally(() => untouched.close());
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function checkReadme(project: string): Promise<string[]> {
  const lines = (await readText(join(project, 'README.md'))).split('\n').map((line) => line.trim());
  const template = await templateOf(project);
  const [title, , summary] = String(readTemplate(template).get('README.md')).split('\n');
  const kept = lines.find((line) => line === title || line === summary);
  return kept
    ? [
        `README.md still describes the ${template.name} template ("${kept}"); give this game's name, goal and controls`,
      ]
    : [];
}
