import { execFileSync } from 'node:child_process';

/** The living processes. A zombie has ended, though a container may have nobody to collect it. */
function processes() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  })
    .trim()
    .split('\n')
    .map((line) => /(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line))
    .flatMap(([, pid, parent, state, command]) =>
      state.startsWith('Z') ? [] : [{ pid: Number(pid), parent: Number(parent), command }],
    );
}

export function descendants(root, all = processes()) {
  return all
    .filter(({ parent }) => parent === root)
    .flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export const stillAlive = (pids) => processes().filter(({ pid }) => pids.includes(pid));
