import { sourcesOf } from '../../../bindings/page/bindings.js';
import type { Run } from '../../../bindings/page/index.js';

const STYLE =
  'position:fixed;margin:12px;max-width:calc(100vw - 24px);white-space:pre-wrap;pointer-events:none;font:13px/1.45 ui-monospace,monospace;color:#dfe7f3;text-shadow:0 1px 2px #000;';

function corner(place: string): HTMLElement {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = STYLE + place;
  return element;
}

const rounded = (_: string, value: unknown) =>
  typeof value === 'number' ? Math.round(value * 100) / 100 : value;

/** The page's text: what the game observes, its keys, and messages. */
export function createPanel() {
  const status = corner('top:0;left:0');
  const help = corner('bottom:0;left:0;opacity:.8');
  const message = corner('top:0;right:0;color:#ffd479');
  return {
    describe(run: Run, more = 'T save tape   P pause   . step   Backspace new run   drag to look') {
      document.title = run.game.name;
      const keys = Object.entries(run.input.bindings()).map(([name, binding]) => {
        const names = sourcesOf(binding).filter((source) => !/^Pad|Stick|^Arrow/.test(source));
        return `${name}: ${names.map((source) => source.replace(/^Key|^Digit/, '')).join(' ')}`;
      });
      help.textContent = `${keys.join('   ')}\n${more}`;
    },
    update({ game, tick, paused, observed }: Run) {
      const fields = Object.entries(typeof observed === 'object' && observed ? observed : { observed });
      const lines = fields
        .filter(([, value]) => value !== undefined)
        .slice(0, 20)
        .map(([key, value]) => `${key}: ${JSON.stringify(value, rounded)?.slice(0, 80)}`);
      status.textContent = [`${game.name}, tick ${tick}${paused ? ', paused' : ''}`, ...lines].join('\n');
    },
    say(text: string) {
      message.textContent = text;
    },
  };
}
