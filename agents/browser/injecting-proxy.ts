import { listen, type Site } from '../project/server.js';

const SCRIPT_PATH = '/@sametick/first.js';

/** Serves a site again, with a script ahead of each page's own. It is for a browser that cannot be told to run one. */
export function injectingProxy(
  url: string,
  script: string,
  onResponse: (url: string, status: number) => void,
): Promise<Site> {
  const { origin, pathname, search } = new URL(url);
  return listen(
    async ({ url: path = '/' }, response) => {
      const reply = (status: number, type: string, body: string | Uint8Array) =>
        void response.writeHead(status, { 'content-type': type }).end(body);
      if (path === SCRIPT_PATH) return reply(200, 'text/javascript; charset=utf-8', script);
      const answer = await fetch(origin + path).catch(() => new Response(null, { status: 502 }));
      const type = answer.headers.get('content-type') ?? 'application/octet-stream';
      onResponse(origin + path, answer.status);
      if (!type.startsWith('text/html'))
        return reply(answer.status, type, new Uint8Array(await answer.arrayBuffer()));
      const page = (await answer.text()).replace(
        /^(\s*<!doctype[^>]*>)?/i,
        `$1<script src="${SCRIPT_PATH}"></script>`,
      );
      reply(answer.status, type, page);
    },
    { path: pathname + search },
  );
}
