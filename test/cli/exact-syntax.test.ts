import { expect, test } from 'vitest';
import { findInexactPower, POWER, rewritePowers } from '../../dist/bindings/node/exact-syntax.js';
import { power } from '../../dist/kernel/data/maths.js';

test.each([
  'return 2 ** 3 ** 2',
  'return(2**3)**2',
  'return (-2) ** /* a ** comment */ (1, 3) * 2 ** -1',
  'let a = 3; a **= 2 ** 1; return [a, "a ** b", /a*/.source]',
  'let i = 0; const list = [2, 3]; list[i++] **= 3; return [list, i]',
  'const o = { p: { q: 2 } }; (o.p).q **= 4; return o',
  'return new (class { #n = 5; go() { return this.#n **= 2 } })().go()',
  'return 3n ** 41n',
])('%s means the same once rewritten', (code) => {
  const wrapped = `(function () { ${code} })()`;
  const rewritten = rewritePowers(wrapped).toString();
  expect([findInexactPower(wrapped) !== undefined, findInexactPower(rewritten)]).toEqual([true, undefined]);
  expect(new Function(POWER, `return ${rewritten}`)(power)).toEqual(new Function(`return ${wrapped}`)());
});
