// Import it as `Worker`: Vite bundles a worker's script only where it finds that name.

/** Messages that come while the script loads are kept for it. */
const loaderOf = (url: URL) =>
  `let early=[];onmessage=e=>early.push(e);import(${JSON.stringify(url)}).then(()=>{onmessage=null;early.map(e=>dispatchEvent(e))},reportError)`;

/**
 * A worker's script must be of the page's origin, which it is not on a CDN or in a sandboxed frame. There a blob imports
 * it. The blob is a classic script, because in a sandboxed frame Chrome starts no other kind.
 */
function startWorker(url: URL, options: WorkerOptions): Worker {
  if (url.origin === origin) return new Worker(url, options);
  const loader = URL.createObjectURL(new Blob([loaderOf(url)], { type: 'text/javascript' }));
  const worker = new Worker(loader, { ...options, type: 'classic' });
  worker.addEventListener('message', () => URL.revokeObjectURL(loader), { once: true });
  return worker;
}

export const AnyOriginWorker = startWorker as unknown as new (url: URL, options: WorkerOptions) => Worker;
