import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createLogger, createServer } from 'vite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installedProject, sharedBrowser } from '../devtools/project.js';
import { execute } from '../support/cli.js';

const project = installedProject();
const open = sharedBrowser();
const node = (...args) => execute(process.execPath, args, { cwd: project.path });

for (const name of ['three', '@react-three']) rmSync(join(project.path, 'node_modules', name));
project.write(
  'src/main.js',
  `import { createElement } from 'react';
  import { createRoot } from 'react-dom/client';
  import { RunProvider, useObserved } from 'sametick/react';
  const Paces = () => createElement('output', null, useObserved(({ paces }) => (paces > 5 ? 'walking' : '')));
  const root = createRoot(document.body.appendChild(document.createElement('div')));
  root.render(createElement(RunProvider, null, createElement(Paces)));`,
);

test('plain React needs neither three.js nor React Three Fiber: in Node, in a build, or in development', async () => {
  expect(await node('-e', 'import("sametick/react")')).toMatchObject({ status: 0, stderr: '' });
  expect(await node('node_modules/vite/bin/vite.js', 'build')).toMatchObject({ status: 0, stderr: '' });

  const customLogger = createLogger('silent');
  const warn = vi.spyOn(customLogger, 'warn');
  const server = await createServer({
    root: project.path,
    customLogger,
    server: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await open(server.resolvedUrls.local[0]);
  await page.waitForFunction('document.querySelector("output")?.textContent === "walking"');
  expect([page.errors, warn.mock.calls]).toEqual([[], []]);
});
