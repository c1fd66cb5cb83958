import { finished } from 'node:stream/promises';
import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../kernel/data/errors.js';
import { VERSION } from '../commands/version.js';
import { Keeper } from '../project/keeper/keeper.js';
import type { Progress } from '../project/progress.js';
import { PAGE_TOOLS, REOPEN } from './page-tools.js';
import { type ToolReply, textReply } from './reply.js';
import { type Call, Runner } from './runner.js';
import { TOOLS } from './tools.js';

const INSTRUCTIONS = `Builds and tests sametick games. To play one: open, then order, act, step, observe, look, rewind and save. \
The page stays open, and no time passes between calls. After editing the game, open it again. \
The other tools are the command line's, and read the files as they are now. Paths are relative to ${process.cwd()}.`;

function progressOf({ mcpReq }: ServerContext): Progress {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (label, done, total) => {
    if (progressToken === undefined) return;
    const params = {
      progressToken,
      progress: ++progress,
      message: `${label}: ${Math.floor((100 * done) / total)}%`,
    };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}

/** Resolves when the client has gone. */
export async function serveMcp(timeoutSeconds: number): Promise<void> {
  const keeper = new Keeper();
  let page: Runner | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function runOnPage(call: Call, context: ServerContext): Promise<ToolReply> {
    context.mcpReq.signal.throwIfAborted();
    const runner = page && !page.ended ? page : new Runner(keeper);
    page = runner;
    // Opening builds the game, and has limits of its own.
    const seconds = call.name === 'open' ? Math.max(timeoutSeconds, 180) : timeoutSeconds;
    const timer = setTimeout(
      () => runner.end(`it gave no answer in ${seconds} s; look for an endless loop`),
      seconds * 1000,
    );
    return runner
      .call(call, context.mcpReq.signal, progressOf(context))
      .catch((error) =>
        textReply(false, `sametick: the page was closed, because ${messageOf(error)}. ${REOPEN}`),
      )
      .finally(() => clearTimeout(timer));
  }

  function runInTurn(call: Call, context: ServerContext): Promise<ToolReply> {
    const result = queue.then(() => runOnPage(call, context));
    queue = result.catch(() => {});
    return result;
  }

  async function runAlone(call: Call, context: ServerContext): Promise<ToolReply> {
    context.mcpReq.signal.throwIfAborted();
    const runner = new Runner(keeper);
    return runner
      .call(call, context.mcpReq.signal, progressOf(context))
      .catch((error) => textReply(false, `sametick: ${call.name} did not finish: ${messageOf(error)}`))
      .finally(() => runner.end());
  }

  const handle = serveStdio(() => {
    const server = new McpServer({ name: 'sametick', version: VERSION }, { instructions: INSTRUCTIONS });
    for (const tool of TOOLS) {
      const { name, summary, args } = tool;
      const run = PAGE_TOOLS.includes(tool) ? runInTurn : runAlone;
      server.registerTool(name, { description: summary, inputSchema: args.strict() }, (args, context) =>
        run({ name, args }, context),
      );
    }
    return server;
  });
  await finished(process.stdin).catch(() => {});
  // Closing cancels the calls under way, which ends their runners.
  await handle.close();
  page?.end();
}
