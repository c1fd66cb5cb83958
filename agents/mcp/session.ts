// What each page tool does, and how it words its answer.
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { writeAtomically } from '../../bindings/node/files.js';
import { UsageError, unknownName } from '../../kernel/data/errors.js';
import type { InputSchema } from '../../kernel/input/input.js';
import { readExpectation, unmet, valueAt } from '../../kernel/tape/expect.js';
import { formatTape } from '../../kernel/tape/write.js';
import { carryOutOnPage } from '../bots/orders/on-page.js';
import type { Order } from '../bots/orders/schema.js';
import type { Playing } from '../bots/playing.js';
import type { GamePage } from '../browser/game-page.js';
import type { ActArgs, ObserveArgs, SaveArgs } from './page-tools.js';
import { brief, MAX_TEXT_LENGTH } from './reply.js';

export interface PageAnswer {
  readonly ok: boolean;
  readonly text: string;
  readonly picture?: string;
}

const MAX_LISTED = 50;

function describeField(field: InputSchema[string]): string {
  if (field.kind === 'integer') return `integer from ${field.min} to ${field.max}`;
  return field.kind === 'choice' ? `choice of ${brief(field.options)}` : field.kind;
}

export class Session {
  readonly #reported = new Set<string>();

  constructor(readonly page: GamePage) {}

  /** The page's errors since the last call. */
  newErrors(): string[] {
    const lines = this.page.driver.errors.filter((line) => !this.#reported.has(line));
    for (const line of lines) this.#reported.add(line);
    return lines;
  }

  /** These lines, and then the tick and what the game observes. */
  async #status(...lines: string[]): Promise<PageAnswer> {
    return {
      ok: true,
      text: [...lines, `tick ${await this.page.tick()}: ${brief(await this.page.observe())}`].join('\n'),
    };
  }

  async #seek(tick: number): Promise<void> {
    await this.page.call(({ run }, tick) => run.seek(tick), tick);
    await this.page.driver.pass(0);
  }

  async #census(): Promise<string> {
    const counts = await this.page.call(({ run }) => {
      const byKind = new Map<string, number>();
      for (const { kind } of run.entities()) byKind.set(kind, (byKind.get(kind) ?? 0) + 1);
      return [...byKind];
    });
    return `entities: ${counts.map(([kind, count]) => `${count} ${kind}`).join(', ') || 'none'}`;
  }

  async begin(tick: number): Promise<PageAnswer> {
    if (tick > 0) await this.#seek(tick);
    const { name, tickRate, units, input, controls, commands, states } = await this.page.describe();
    const { policies = {} } = (this.page.project.file.evaluate().playing ?? {}) as Playing;
    const list = (heading: string, items: string[]) =>
      items.length > 0 ? [`${heading}: ${items.join(', ')}`] : [];
    return this.#status(
      `${name}, paused; ${tickRate} ticks a second; ${units}`,
      ...list(
        'input',
        Object.entries(input).map(([key, field]) => `${key} (${describeField(field)})`),
      ),
      `keys: ${brief(controls)
        .replace(/,"(Pad\d+|(Left|Right)Stick\w+)"/g, '')
        .replaceAll('"', '')}`,
      ...list(
        'commands',
        Object.entries(commands).map(
          ([key, { args, ranges }]) => `${key} ${brief(args)}${ranges ? ` within ${brief(ranges)}` : ''}`,
        ),
      ),
      ...list('states', [...states]),
      ...list('policies', Object.keys(policies)),
      await this.#census(),
    );
  }

  async look(): Promise<PageAnswer> {
    const picture = join(tmpdir(), 'look.png');
    await writeAtomically(picture, await this.page.driver.screenshot());
    return { ...(await this.#status()), picture };
  }

  async act({
    state,
    input,
    key,
    point,
    down,
    drag,
    to,
    command,
    args,
    ticks,
  }: ActArgs): Promise<PageAnswer> {
    const { page } = this;
    if (
      (down !== undefined && key === undefined && !point) ||
      (args && command === undefined) ||
      !drag !== !to
    )
      throw new UsageError('down goes with a key or a point, to with a drag, and args with a command');
    if (state !== undefined) await page.setState(state);
    if (input) await page.act({ ...input, action: 'input' });
    if (key !== undefined) await page.act({ key, down: down ?? true });
    if (point) await page.perform({ point, down });
    if (drag && to) await page.perform({ drag, to });
    if (command !== undefined) await page.act({ ...args, action: command });
    await page.step(ticks);
    if (key !== undefined && down === undefined) await page.act({ key, down: false });
    return this.#status();
  }

  async observe({ kind, dump }: ObserveArgs): Promise<PageAnswer> {
    const lines = kind === undefined && dump === undefined ? [await this.#census()] : [];
    if (kind !== undefined) {
      const found = await this.page.call(
        ({ run }, kind) => run.entities(kind).map((view) => ({ entity: view.entity, ...view.position() })),
        kind,
      );
      lines.push(
        found.length > 0
          ? `${found.length} ${kind}: ${brief(found.slice(0, MAX_LISTED))}`
          : `no ${kind}; ${await this.#census()}`,
      );
      if (found.length > MAX_LISTED) lines.push(`only the first ${MAX_LISTED} are listed`);
    }
    if (dump !== undefined) {
      const whole = await this.page.call(({ run }) => run.dump());
      const value = dump === '' ? Object.keys(whole) : valueAt(whole, dump);
      if (value === undefined) throw new UsageError(unknownName('path', dump, Object.keys(whole)));
      lines.push(brief(value));
    }
    return this.#status(...lines);
  }

  async rewind(tick: number): Promise<PageAnswer> {
    const now = await this.page.tick();
    const target = tick < 0 ? now + tick : tick;
    if (target < 0 || target > now)
      throw new UsageError(`the game is at tick ${now}; rewind to a tick from 0 to ${now}`);
    await this.page.hands.hold({});
    await this.#seek(target);
    const { codec } = this.page.project.file.game;
    await this.page.call(() => dispatchEvent(new Event('blur')));
    await this.page.act({ ...codec.unpack(codec.neutral), action: 'input' });
    return this.#status();
  }

  async evaluate(expression: string): Promise<PageAnswer> {
    const { ok, text } = await this.page.call(
      async ({ run, three }, { expression, limit }) => {
        try {
          const value = await new Function('run', 'three', 'source', 'return eval(source)')(
            run,
            three,
            expression,
          );
          let left = limit;
          // Counting values ends a scene's huge tree early. A cycle throws.
          const json = JSON.stringify(value, (_, item) =>
            --left < 0 ? undefined : typeof item === 'bigint' ? String(item) : item,
          );
          return {
            ok: true,
            text:
              (typeof value === 'string' ? value : (json ?? String(value))).slice(0, limit * 100) +
              (left < 0 ? '\n[cut short]' : ''),
          };
        } catch (error) {
          return { ok: false, text: String(error) };
        }
      },
      { expression, limit: MAX_TEXT_LENGTH },
    );
    return { ok, text };
  }

  async order(order: Order): Promise<PageAnswer> {
    const { outcome, reason, ticks } = await carryOutOnPage(this.page, order);
    return { ...(await this.#status(`${outcome} after ${ticks} ticks: ${reason}`)), ok: outcome === 'done' };
  }

  async save({ path, expect = [], overwrite }: SaveArgs): Promise<PageAnswer> {
    if (!overwrite && existsSync(path))
      throw new UsageError(`${path} exists; choose another path, or pass overwrite: true`);
    const tape = await this.page.tape();
    const tick = await this.page.tick();
    const observed = await this.page.observe();
    const expectations = expect.map((fields) => readExpectation(fields));
    await writeAtomically(
      path,
      formatTape({
        ...tape,
        ...(expect.length > 0 && { expect: expectations.map((claim) => ({ tick, ...claim })) }),
      }),
    );
    const failing = expectations.flatMap((claim) => unmet(observed, claim) ?? []);
    return {
      ok: true,
      text: [
        `saved ${tape.ticks} ticks to ${resolve(path)}`,
        ...failing.map((line) => `replay will fail: ${line}`),
      ].join('\n'),
    };
  }
}
