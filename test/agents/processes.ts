import { execFileSync } from 'node:child_process';
import { isWindows } from '../support/cli.js';

function windowsProcesses() {
  const query =
    'Get-CimInstance Win32_Process | Select-Object ProcessId,ParentProcessId,CommandLine | ConvertTo-Json';
  const text = execFileSync('powershell', ['-NoProfile', '-Command', query], {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  });
  return JSON.parse(text).map((each) => ({
    pid: each.ProcessId,
    parent: each.ParentProcessId,
    command: each.CommandLine ?? '',
  }));
}

/** The living processes. A zombie has ended, though a container may have nobody to collect it. */
export function processes() {
  if (isWindows) return windowsProcesses();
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
