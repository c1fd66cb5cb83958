// The one session of this process, from open to close or crash.
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeAtomically } from '../../bindings/node/files.js';
import { UsageError } from '../../kernel/data/errors.js';
import type { Tape } from '../../kernel/tape/format.js';
import { PROFILES } from '../browser/device.js';
import { PageGameError } from '../browser/driver.js';
import { GamePage } from '../browser/game-page.js';
import { openProject } from '../project/project.js';
import { openTape, readJsonFile } from '../project/tapes.js';
import { type OpenArgs, REOPEN } from './page-tools.js';
import { type PageAnswer, Session } from './session.js';

interface Bookmark {
  readonly view: Pick<OpenArgs, 'project' | 'profile' | 'width' | 'height'>;
  readonly tape: Tape;
  readonly tick: number;
}

/** In the server's own temporary folder, so it outlasts this process and not the server. */
const BOOKMARK = join(tmpdir(), 'bookmark.json');

let current: { session: Session; view: Bookmark['view']; crash: AbortSignal } | undefined;

export async function closeSession(): Promise<PageAnswer> {
  const page = current?.session.page;
  current = undefined;
  // A browser that has died cannot be asked to close.
  await page?.close().catch(() => {});
  await page?.project.close();
  return { ok: true, text: 'closed' };
}

export async function openSession({
  seed,
  tape: tapePath,
  tick,
  resume,
  ...given
}: OpenArgs): Promise<PageAnswer> {
  const last = existsSync(BOOKMARK) ? ((await readJsonFile(BOOKMARK)) as Bookmark) : undefined;
  if (resume && !last) throw new UsageError('there is nothing to resume; call open without it');
  if ([seed, tapePath, resume || undefined].filter((start) => start !== undefined).length > 1)
    throw new UsageError('give only one of seed, tape and resume');
  const view = { ...(resume ? last?.view : { project: last?.view.project }), ...given };
  // Whatever can be refused is refused before the open page is given up.
  const project = await openProject(view.project);
  const source = resume ? last?.tape : tapePath;
  const tape = source === undefined ? undefined : await openTape(source, project.file.game, true);
  const target = tick ?? (resume ? last?.tick : tape?.ticks) ?? 0;
  if (target > (tape?.ticks ?? 0))
    throw new UsageError(`tick ${target} needs a tape of at least that length`);
  await closeSession();
  const { profile = 'desktop', width = PROFILES[profile].width, height = PROFILES[profile].height } = view;
  const page = await GamePage.open(project, {
    seed,
    tape: tape?.tape,
    profile,
    viewport: { width, height },
  }).catch(async (error) => {
    await project.close();
    throw error;
  });
  const crash = new AbortController();
  page.driver.page.on('error', () => crash.abort('the page crashed'));
  page.driver.page.browser().on('disconnected', () => crash.abort('the page crashed with its browser'));
  page.driver.page.on('load', () => crash.abort('the page left the game or reloaded'));
  current = { session: new Session(page), view, crash: crash.signal };
  return withSession((session) => session.begin(target));
}

async function answer(
  { session, view }: NonNullable<typeof current>,
  work: (session: Session) => Promise<PageAnswer>,
): Promise<PageAnswer> {
  const result = await work(session).catch(async (error): Promise<PageAnswer> => {
    if (!(error instanceof PageGameError)) throw error;
    return {
      ok: false,
      text: `the game threw: ${error.message}\nsave keeps a tape that reproduces it, and rewind goes back`,
    };
  });
  const bookmark: Bookmark = { view, tape: await session.page.tape(), tick: await session.page.tick() };
  await writeAtomically(BOOKMARK, JSON.stringify(bookmark));
  return {
    ...result,
    text: [result.text, ...session.newErrors().map((line) => `page error: ${line}`)].join('\n'),
  };
}

export async function withSession(work: (session: Session) => Promise<PageAnswer>): Promise<PageAnswer> {
  if (!current) throw new UsageError('no page is open; call open');
  const { crash } = current;
  const done = new AbortController();
  const crashed = new Promise<never>((_, reject) =>
    crash.addEventListener('abort', reject, { signal: done.signal }),
  );
  try {
    crash.throwIfAborted();
    return await Promise.race([answer(current, work), crashed]);
  } catch (error) {
    if (!crash.aborted) throw error;
    await closeSession();
    throw new UsageError(`${crash.reason}. ${REOPEN}`);
  } finally {
    done.abort();
  }
}
