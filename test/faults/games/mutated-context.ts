// Pushes onto a chart's context.
import { assign, createMachine } from 'xstate';
import { faulty } from './faulty.js';

const bag = createMachine({
  context: { items: [] },
  after: { 500: { actions: assign(({ context }) => ({ size: context.items.push('key') })) } },
});

export default faulty({
  charts: { bag },
  chart: 'bag',
});
