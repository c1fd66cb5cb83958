// The tools that work on the one open page. They are commands too, but only MCP has a page to keep between calls.
import { z } from 'zod';
import { expectationSchema, orderSchema } from '../bots/orders/schema.js';
import { aimSchema } from '../browser/aim.js';
import { type Command, defineCommand } from '../commands/command.js';
import type { PageAnswer, Session } from './session.js';

export const REOPEN = 'Call open again; with resume: true it returns to where you were.';

const MAX_STEP_TICKS = 36_000;
const ticks = z.int().min(0).max(MAX_STEP_TICKS);
const values = z.record(z.string(), z.unknown());
const pixels = z.int().min(64).max(1280).optional();

const openArgs = z.object({
  project: z
    .string()
    .optional()
    .describe("a project's folder or a bare game file (default: the last one opened, else '.')"),
  seed: z.int().optional().describe('the seed (default: 1)'),
  tape: z
    .string()
    .optional()
    .describe('a tape to start from: step plays its rest, and anything else drops that'),
  tick: z.int().min(0).optional().describe("the tick of the tape to go to (default: the tape's end)"),
  resume: z.boolean().optional().describe('play again what was played so far, on the code as it is now'),
  profile: z.enum(['desktop', 'phone']).optional().describe('the device'),
  width: pixels.describe('of the page, in pixels'),
  height: pixels.describe('of the page, in pixels'),
});

const actArgs = z.object({
  input: values
    .optional()
    .describe('values to hold until set again, such as {"move": [0, -1], "jump": true}'),
  key: z.string().optional().describe('a key to hold during these ticks, such as KeyW or Space'),
  point: aimSchema
    .optional()
    .describe(
      'where to click or tap: [x, y, z] in the world, {"kind"} or {"entity"} with an offset, {"selector"}, or {"x", "y"} from 0 to 1',
    ),
  down: z
    .boolean()
    .optional()
    .describe('keep the key or pointer down afterwards too (true), or release it (false)'),
  drag: aimSchema.optional().describe('where a drag begins, written as for point'),
  to: aimSchema.optional().describe('where it ends'),
  command: z.string().optional().describe("one of the game's commands"),
  args: values.optional().describe("the command's arguments"),
  state: z
    .union([z.string(), values])
    .optional()
    .describe('a test set-up: a named state, or values that observe should show'),
  ticks: ticks.default(1).describe('how many ticks to run afterwards'),
});

const observeArgs = z.object({
  kind: z.string().optional().describe('list the entities of this kind, with their positions'),
  dump: z
    .string()
    .optional()
    .describe("a dotted path into the whole state, such as 'state'; '' lists its parts"),
});

const saveArgs = z.object({
  path: z.string().endsWith('.json').describe('such as tapes/win.json'),
  expect: z
    .array(expectationSchema)
    .optional()
    .describe('what must hold of observe at the end, such as [{"path": "won", "op": "==", "value": true}]'),
  overwrite: z.boolean().optional().describe('replace the file if it exists'),
});

export type OpenArgs = z.output<typeof openArgs>;
export type ActArgs = z.output<typeof actArgs>;
export type ObserveArgs = z.output<typeof observeArgs>;
export type SaveArgs = z.output<typeof saveArgs>;

const sessions = () => import('./sessions.js');

const tool = <Schema extends z.ZodObject>(
  name: string,
  summary: string,
  args: Schema,
  run: (args: z.output<Schema>) => Promise<PageAnswer>,
) =>
  defineCommand({
    name,
    summary,
    args,
    run,
    format: ({ text }) => text,
    pictures: ({ picture }) => (picture ? [picture] : []),
  });

const onPage =
  <Args>(work: (session: Session, args: Args) => Promise<PageAnswer>) =>
  async (args: Args) =>
    (await sessions()).withSession((session) => work(session, args));

export const PAGE_TOOLS: readonly Command[] = [
  tool(
    'open',
    'build a game, open its page on a paused clock and describe its controls; closes the page before',
    openArgs,
    async (args) => (await sessions()).openSession(args),
  ),
  tool(
    'look',
    'a picture of the open page, with its HUD',
    z.object({}),
    onPage((session) => session.look()),
  ),
  tool(
    'act',
    'set inputs, press a key, click, drag, send a command or set a test up, then run some ticks',
    actArgs,
    onPage((session, args) => session.act(args)),
  ),
  tool(
    'observe',
    'what the game observes and how many entities it has; no time passes',
    observeArgs,
    onPage((session, args) => session.observe(args)),
  ),
  tool(
    'step',
    'run ticks with the inputs that are held',
    z.object({ ticks: ticks.default(1).describe('how many') }),
    onPage((session, { ticks }) => session.act({ ticks })),
  ),
  tool(
    'rewind',
    'go back to an earlier tick, forget what followed and release every input',
    z.object({ tick: z.int().describe('the tick to return to or, if negative, how many to go back') }),
    onPage((session, { tick }) => session.rewind(tick)),
  ),
  tool(
    'evaluate',
    'evaluate JavaScript in the page, where `run` is the run and `three` has the renderer, scene and camera',
    z.object({
      expression: z.string().max(100_000).describe('such as three.scene.children.map((child) => child.name)'),
    }),
    onPage((session, { expression }) => session.evaluate(expression)),
  ),
  tool(
    'order',
    'have a fast policy play tick by tick until an order is done, fails or times out',
    z.object({ order: orderSchema.describe('such as {"order": "chase", "kind": "coin"}') }),
    onPage((session, { order }) => session.order(order)),
  ),
  tool(
    'save',
    'save what was played as a tape',
    saveArgs,
    onPage((session, args) => session.save(args)),
  ),
  tool('close', 'close the page and its browser', z.object({}), async () =>
    (await sessions()).closeSession(),
  ),
];
