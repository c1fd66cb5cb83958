// A scripted stand-in for a coding agent. It spoils the game of links/ in its first round, and fixes it in its second.
import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const { SAMETICK_STEP: step, SAMETICK_ROUND: round } = process.env;
const prompt = readFileSync(0, 'utf8');
const director = (...args) =>
  execFileSync('node_modules/.bin/sametick', ['director', ...args], { stdio: 'inherit' });
const replace = (from, to) =>
  writeFileSync('src/game.ts', readFileSync('src/game.ts', 'utf8').replace(from, to));
const SOUND = 'state.score >= HOLES';
const SPOILT = 'state.score > HOLES';

const log = new URL('prompts.jsonl', import.meta.url);
appendFileSync(log, `${JSON.stringify({ step, round, prompt, files: readdirSync('.') })}\n`);

if (step === 'brief') appendFileSync('director/brief.md', `\n${readFileSync('director/idea.md', 'utf8')}`);
else if (step === 'scope') writeFileSync('director/scope.md', `Round ${round}.\n`);
else if (step === 'plan')
  director('test', `the claim of round ${round}`, '--tape', `tapes/round-${round}.json`);
else if (step === 'execute') {
  copyFileSync('tapes/win.json', `tapes/round-${round}.json`);
  if (round === '1') replace(SOUND, SPOILT);
  else replace(SPOILT, SOUND);
} else if (step === 'score') {
  const pictures = [...prompt.matchAll(/^- (.+\.png)$/gm)].map(([, path]) => path);
  if (pictures.length === 0 || !pictures.every(existsSync)) throw new Error('there are no pictures to score');
  const parts = [...prompt.matchAll(/^"(\w+)":/gm)].map(([, part]) => [part, 3]);
  writeFileSync('scores.json', JSON.stringify({ model: 'a script', ...Object.fromEntries(parts) }));
}
