// One self-contained page with the latest evidence of every check.

import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../kernel/data/errors.js';
import { type Digests, digestProject } from '../../project/digests.js';
import { readJson, saveEvidence } from '../../project/files.js';
import { evidenceFolder, locateProject, type Project, withProject } from '../../project/project.js';
import { checkBudget } from '../budget/budget.js';
import { checkContract } from '../contract/contract.js';
import { type CheckRecord, RECORD_FILE, recorded } from '../evidence.js';
import { explore } from '../explore.js';
import { look } from '../look/look.js';
import { playtest } from '../playtest/playtest.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { REPORTED_CHECKS, type ReportedCheck } from './checks.js';
import { Html, html, rows } from './html.js';
import { type Embedder, SECTIONS } from './sections.js';

interface ReportOptions extends BrowserOptions {
  /** The checks to run now. The others show their last evidence. Default: all. */
  only?: readonly ReportedCheck[] | undefined;
  out?: string | undefined;
}

interface CheckSummary {
  readonly check: ReportedCheck;
  readonly status: 'passed' | 'failed' | 'stale' | 'incomplete' | 'not run';
  readonly problems: readonly string[];
}

export interface ReportResult extends Result {
  readonly digests: Digests;
  readonly checks: readonly CheckSummary[];
  readonly report: string;
}

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.45 system-ui; --line: #8884 }
  body { max-width: 1100px; margin: 2em auto; padding: 0 1em }
  section { border-top: 1px solid var(--line); margin-top: 2em; overflow-x: auto }
  table { border-collapse: collapse } th, td { text-align: left; padding: 4px 18px 4px 0; border-bottom: 1px solid var(--line) }
  .passed { color: #1a9850 } .failed { color: #e5484d; font-weight: 600 } .stale, .incomplete { color: #c77c00; font-weight: 600 } .aside, figcaption, .not { opacity: .7 }
  .pictures { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 12px } figure { margin: 0 } img { max-width: 100%; max-height: 290px; display: block }
  svg { display: block } .bars { fill: #4a90d9 } .limit { stroke: #e5484d; stroke-dasharray: 4 3 }`;

/** Embedder are looked for by name in the check's own folder, so a record works from anywhere and names nothing outside it. */
function embedder(folder: string, problems: string[]): Embedder {
  const dataUrl = (path: string, type: string) => {
    const file = join(folder, basename(path));
    if (existsSync(file)) return `data:${type};base64,${readFileSync(file).toString('base64')}`;
    problems.push(`${basename(path)} is missing from ${folder}`);
    return undefined;
  };
  return {
    picture(path, caption) {
      const url = path && dataUrl(path, 'image/png');
      return html`<figure>${url ? html`<img alt="${caption}" src="${url}">` : html`<p class="failed">capture failed</p>`}<figcaption>${caption}</figcaption></figure>`;
    },
    tape(path) {
      const url = path && dataUrl(path, 'application/json');
      return url ? html`<a download="${basename(path)}" href="${url}">${basename(path)}</a>` : html`none`;
    },
  };
}

async function present(
  check: ReportedCheck,
  folder: string,
  digests: Digests,
): Promise<CheckSummary & { body: Html }> {
  const path = join(folder, RECORD_FILE);
  if (!existsSync(path)) return { check, status: 'not run', problems: [], body: html`` };
  try {
    const { sametick, digests: seen, takenAt, result, error } = (await readJson(path)) as CheckRecord<Result>;
    if (sametick !== 1) throw new Error('it is of another format');
    const changed = (['code', 'assets'] as const).filter((part) => seen[part] !== digests[part]);
    const problems = [
      ...changed.map((part) => `stale: the ${part} changed after this was taken`),
      ...(result?.problems ?? [`it could not run: ${error}`]),
    ];
    const details = result && SECTIONS[check](result as never, embedder(folder, problems));
    const body = html`<p class="aside">Taken ${takenAt}, of code ${seen.code} and assets ${seen.assets}.</p>
      <ul>${problems.map((line) => html`<li class="failed">${line}</li>`)}${result?.warnings?.map((line) => html`<li>${line}</li>`)}</ul>${details}`;
    if (changed.length > 0) return { check, status: 'stale', problems, body };
    if (!result?.ok || problems.length > 0) return { check, status: 'failed', problems, body };
    return { check, status: result.incomplete ? 'incomplete' : 'passed', problems, body };
  } catch (error) {
    const problem = `${path} is damaged (${messageOf(error)}); run the check again`;
    return { check, status: 'failed', problems: [problem], body: html`<p class="failed">${problem}</p>` };
  }
}

const PAGE_FILE = 'report.html';
const badge = (status: string) => html`<span class="${status}">${status}</span>`;

const pageOf = (name: string, status: string, body: Html): string =>
  html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${name}: sametick report</title><style>${new Html(STYLE)}</style>
<h1>${name}: ${badge(status)}</h1>
${body}
</html>`.markup;

/** Whatever happens, no older page is left standing for this report. */
export async function report(path: string, options: ReportOptions = {}): Promise<ReportResult> {
  const { root } = locateProject(path);
  const folder = options.out ?? evidenceFolder(root);
  const withdraw = async (status: string, reason: string) => {
    if (existsSync(join(folder, PAGE_FILE)))
      await saveEvidence(folder, PAGE_FILE, pageOf(basename(root), status, html`<pre>${reason}</pre>`));
  };
  await withdraw('incomplete', 'The report is still running, or was stopped before it ended.');
  try {
    return await withProject(path, (project) => writeReport(project, options));
  } catch (error) {
    await withdraw('failed', `No check could run: ${stripVTControlCharacters(messageOf(error))}`);
    throw error;
  }
}

async function writeReport(
  project: Project,
  { only, out, browser, progress }: ReportOptions,
): Promise<ReportResult> {
  const options = { browser, progress };
  const runners: Record<ReportedCheck, (folder: string) => Promise<Result>> = {
    'playtest-desktop': (folder) => playtest(project, folder, options),
    'playtest-phone': (folder) => playtest(project, folder, { ...options, profile: 'phone' }),
    explore: (folder) => explore(project, folder, options),
    contract: (folder) => checkContract(project, folder, options),
    look: (folder) => look(project, folder, options),
    budget: (folder) => checkBudget(project, folder, options),
  };
  const available = REPORTED_CHECKS.filter(
    (name) => name !== 'contract' || existsSync(project.path('contract.json')),
  );
  // The record of one that throws says why, and the report lists it as failed.
  for (const check of only ?? available) await recorded(project, check, out, runners[check]).catch(() => {});

  const digests = await digestProject(project, out);
  const sections = await Promise.all(
    REPORTED_CHECKS.map((check) => present(check, project.evidence(check, out), digests)),
  );
  const problems = sections.flatMap(({ check, problems }) =>
    problems.map((problem) => `${check}: ${problem}`),
  );
  if (sections.every(({ status }) => status === 'not run'))
    problems.push('there is no evidence yet; run a check first');
  const gaps = sections
    .filter(({ status }) => status === 'not run' || status === 'incomplete')
    .map(({ check, status }) => `${check} ${status === 'not run' ? 'was not run' : 'compared nothing'}`);
  const incomplete = problems.length === 0 ? gaps.join(', ') : '';
  const headline = problems.length > 0 ? 'failed' : incomplete ? 'incomplete' : 'passed';
  const body = html`${incomplete && html`<p>Nothing failed, but ${incomplete}.</p>`}
<p class="aside">Code ${digests.code}, assets ${digests.assets}.</p>
${rows(
  ['check', 'result', 'first problem'],
  sections.map(({ check, status, problems }) => [
    html`<a href="#${check}">${check}</a>`,
    badge(status),
    problems[0],
  ]),
)}
${sections.map(({ check, status, body }) => html`<section id="${check}"><h2>${check}: ${badge(status)}</h2>${body}</section>`)}`;
  const path = await saveEvidence(
    project.evidence('', out),
    PAGE_FILE,
    pageOf(project.file.game.name, headline, body),
  );
  return {
    ...resultOf(problems),
    ...(incomplete && { incomplete }),
    digests,
    checks: sections.map(({ body: _, ...summary }) => summary),
    report: path,
  };
}
