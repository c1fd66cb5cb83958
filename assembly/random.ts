import { RANDOM } from '../kernel/data/layout';
import { mix } from './hash';
import { header } from './layout';

// The generator is xoroshiro128++ (Blackman and Vigna).

export function seedRandom(seed: f64): void {
  const first = mix(0, <u64>(<i64>seed));
  store<u64>(header, first, RANDOM);
  store<u64>(header, mix(first, 1) | 1, RANDOM + 8);
}

/** Uniform in [0, 1), with 53 bits. */
export function nextRandom(): f64 {
  const a = load<u64>(header, RANDOM);
  const b = load<u64>(header, RANDOM + 8);
  const mixed = a ^ b;
  store<u64>(header, rotl<u64>(a, 49) ^ mixed ^ (mixed << 21), RANDOM);
  store<u64>(header, rotl<u64>(mixed, 28), RANDOM + 8);
  return <f64>((rotl<u64>(a + b, 17) + a) >> 11) / 9007199254740992.0;
}
