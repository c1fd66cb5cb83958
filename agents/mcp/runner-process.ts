// See Runner.
import { failureText } from '../commands/failure.js';

import { reply, textReply } from './reply.js';
import type { Call, RunnerMessage } from './runner.js';
import { TOOLS } from './tools.js';

const PROGRESS_EVERY_MS = 1000;

const send = (message: RunnerMessage) => process.send?.(message);

process.on('message', async ({ name, args }: Call) => {
  const said: string[] = [];
  let lastMs = -Infinity;
  try {
    const tool = TOOLS.find((tool) => tool.name === name);
    if (!tool) throw new Error(`there is no tool named ${name}`);
    const result = await tool.run(args, {
      say: (line) => said.push(line),
      progress(...progress) {
        if (performance.now() - lastMs < PROGRESS_EVERY_MS) return;
        lastMs = performance.now();
        send({ progress });
      },
    });
    send({
      reply: await reply(result.ok, [tool.format(result), ...said].join('\n'), tool.pictures?.(result) ?? []),
    });
  } catch (error) {
    send({ reply: textReply(false, failureText(error)) });
  }
});
