export const SPECIALISTS = ['gameplay', 'art', 'playtest', 'netcode'] as const;

export type Specialist = (typeof SPECIALISTS)[number];

/** Each skill states its own paths. The longest that matches wins. */
export const OWNED: Record<Specialist, readonly string[]> = {
  gameplay: ['src/', 'levels/'],
  art: [
    'src/main.ts',
    'src/style.css',
    'src/models.ts',
    'src/kit/',
    'src/view/',
    'index.html',
    'public/',
    'assets/',
  ],
  playtest: ['tapes/', 'test/', 'pictures/', 'contract.json', 'playtest.json', 'playthrough.json'],
  netcode: ['src/net/', 'server/'],
};

/** `file` is relative to the project, with forward slashes. What nobody claims, such as vite.config.ts, goes with the page to art. */
export function ownerOf(file: string): Specialist {
  const claims = SPECIALISTS.flatMap((owner) => OWNED[owner].map((path) => ({ owner, path })))
    .filter(({ path }) => (path.endsWith('/') ? file.startsWith(path) : file === path))
    .sort((a, b) => b.path.length - a.path.length);
  return claims[0]?.owner ?? 'art';
}
