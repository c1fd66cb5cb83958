// npm run bench:fuzz [-- FIRST LAST]: the fuzzer of test/fuzz/ over many seeds. It prints the calls behind each kind of failure.
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';

interface Fuzzer {
  fuzz(
    seed: number,
    options: { onCall(id: string, call: string): void; onOverflow(): void },
  ): Promise<string | undefined>;
  shrink(seed: number): Promise<string[]>;
  readonly CALLS: readonly { readonly call: string }[];
}

const BUNDLE = '.build/fuzz.js';
await build({ input: 'test/fuzz/fuzz.ts', external: [/^sametick/, /^#/], output: { file: BUNDLE } });
const { fuzz, shrink, CALLS }: Fuzzer = await import(pathToFileURL(BUNDLE).href);

const [first = 1, last = 2000] = process.argv.slice(2).map(Number);
const unmade = new Set(CALLS.map(({ call }) => call));
const kinds = new Set<string>();
let failed = 0;
let overflows = 0;
for (let seed = first; seed <= last; seed++) {
  const problem = await fuzz(seed, {
    onCall: (_id, call) => unmade.delete(call),
    onOverflow: () => overflows++,
  });
  if (!problem) continue;
  failed++;
  console.log(`seed ${seed}: ${problem}`);
  const kind = problem.replace(/\d+/g, '');
  if (!kinds.has(kind)) for (const call of await shrink(seed)) console.log(`  ${call}`);
  kinds.add(kind);
}
console.log(`${CALLS.length - unmade.size} of ${CALLS.length} calls made`);
console.log(`${overflows} runs ended early, when the kernel reported a body whose motion overflowed`);
if (unmade.size > 0) console.log(`never made: ${[...unmade].join(', ')}`);
console.log(`${last - first + 1 - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
