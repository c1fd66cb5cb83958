// When frames happen, and when a tape's inputs do.
import type { TimedChange } from '../../../bindings/page/run.js';
import { show, UsageError } from '../../../kernel/data/errors.js';
import type { InputCodec } from '../../../kernel/input/input.js';
import type { OpenTape } from '../../../kernel/tape/read.js';
import { seededRandom } from '../mispredict.js';

/** A refresh rate, or 60 Hz with uneven or with dropped frames. */
export type Rate = number | 'jitter' | 'dropped';

export function readRate(rate: string | number): Rate {
  if (rate === 'jitter' || rate === 'dropped') return rate;
  const hz = Number(rate);
  if (hz >= 5 && hz <= 1000) return hz;
  throw new UsageError(`--hz takes rates from 5 to 1000, "jitter" and "dropped", got ${show(rate)}`);
}

/** The times of the frames after the first, up to the one that reaches `endMs`. */
export function frameTimes(rate: Rate, endMs: number): number[] {
  const random = seededRandom(7);
  const times: number[] = [];
  for (let timeMs = 0; timeMs < endMs - 1e-6; ) {
    if (rate === 'jitter') timeMs += 3 + random() * 27;
    else if (rate === 'dropped') timeMs += (1000 / 60) * (random() < 0.1 ? 2 + Math.floor(random() * 8) : 1);
    else timeMs = ((times.length + 1) * 1000) / rate;
    times.push(timeMs);
  }
  return times;
}

/** A tape as a player would have made it: each change in the middle of its tick. */
export function* timedChanges(
  { log, ticks }: OpenTape,
  codec: InputCodec,
  tickRate: number,
): Generator<TimedChange> {
  const deltas = [...codec.fields.values()].filter(({ kind }) => kind === 'delta');
  for (let tick = 0; tick < ticks; tick++) {
    const timeMs = ((tick + 0.5) * 1000) / tickRate;
    const { inputs, actions } = log.at(tick);
    for (const player of inputs.keys()) {
      // A device's delta starts from 0 in each tick.
      const before = (tick === 0 ? codec.neutral : log.input(tick - 1, player)).slice();
      for (const { offset } of deltas) before[offset] = 0;
      const set = codec.unpack(log.input(tick, player), before);
      if (Object.keys(set).length > 0) yield { timeMs, player, set };
    }
    for (const action of actions) yield { timeMs, action };
  }
}
