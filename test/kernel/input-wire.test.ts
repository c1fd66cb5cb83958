// The input codec and the wire's encoding are the subject here.
import fc from 'fast-check';
import { button, integer } from 'sametick';
import { expect, test } from 'vitest';
import { ByteQueue, ByteReader } from '#dist/kernel/data/bytes.js';
import { InputCodec } from '#dist/kernel/input/input.js';
import { InputWire } from '#dist/kernel/net/protocol/wire.js';

test('any range goes over the wire whole, and a value outside it is refused', () => {
  const bound = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -1e9, max: 1e9 }));
  const property = fc.property(bound, bound, (a, b) => {
    const [min, max] = [Math.min(a, b), Math.max(a, b)];
    const codec = new InputCodec({ fire: button(), pick: integer(min, max) });
    const wire = new InputWire(codec);
    const send = (packed, before) => {
      const out = new ByteQueue();
      wire.write(out, packed, before);
      return codec.unpack(wire.read(new ByteReader(out.view()), before)).pick;
    };
    const [least, most] = [min, max].map((pick) => codec.pack({ pick }));
    expect([send(most, least), send(least, most)]).toEqual([max, min]);
    expect(() => send([0, most[1] + 1], most)).toThrow('out of range');
    expect(() => send([0, least[1] - 1], least)).toThrow('out of range');
    expect([0, 0.999999999999].map((draw) => codec.unpack(codec.sample(() => draw)).pick)).toEqual([
      min,
      max,
    ]);
  });
  fc.assert(property, { seed: 1 });
});
