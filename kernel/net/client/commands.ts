// A player's commands, from when they are given until the server has applied them. The server counts what it has applied
// for each session, so after a drop the client knows exactly which to send again.
import { strToU8 } from 'fflate';
import { UsageError } from '../../data/errors.js';
import type { Action } from '../../input/actions.js';
import { Allowance } from '../protocol/allowance.js';
import * as wire from '../protocol/wire.js';
import type { Uplink } from './uplink.js';

const MAX_WAITING = 4096;

export class Commands {
  /** The server's number for this stay in a seat. It outlasts connections. */
  session?: number;
  /** Those that the server never confirmed, and now never will. It is replaced, never changed. */
  lost: readonly wire.SentCommand[] = [];
  readonly #waiting: wire.SentCommand[] = [];
  /** How many of the waiting ones have gone out on this connection. */
  #sent = 0;
  /** How many the server is known to have applied in this session. */
  #applied = 0;
  /** Of the last one sent. The server orders them by tick. */
  #tick = 0;
  /** Half of the server's burst, so that what has piled up in an outage breaks no limit. */
  readonly #allowance = new Allowance('', wire.COMMAND_BYTES_PER_SECOND, wire.COMMAND_BURST_BYTES / 2);

  add(actions: readonly Action[]): void {
    for (const action of actions)
      if ('command' in action) this.#waiting.push({ command: action.command, args: action.args });
  }

  /** A page that sends faster than the server's rate would otherwise lag more and more. */
  requireRoom(): void {
    if (this.#waiting.length > MAX_WAITING)
      throw new UsageError(
        `over ${MAX_WAITING} commands are waiting for the server; send what changes in every frame as an input`,
      );
  }

  /** Sends as many as the rate allows, for `tick`. */
  send(uplink: Uplink, tick: number, nowMs: number): void {
    this.#tick = tick;
    for (let next = this.#waiting[this.#sent]; next; next = this.#waiting[++this.#sent]) {
      const bytes = strToU8(JSON.stringify({ type: 'command', tick, ...next } satisfies wire.ClientMessage));
      if (!this.#allowance.allows(nowMs, wire.commandCost(bytes))) return;
      wire.writeSized(uplink.stream.out, wire.MESSAGE, bytes);
    }
  }

  acknowledge(applied: number): void {
    const done = this.#waiting.splice(0, applied - this.#applied).length;
    this.#applied += done;
    this.#sent = Math.max(0, this.#sent - done);
  }

  /** A new connection has been welcomed. If the seat was lost meanwhile, what was meant for it is not sent. */
  resume({ session, resumed, applied }: wire.Welcome): void {
    this.acknowledge(applied);
    this.#sent = this.#tick = 0;
    if (!resumed && this.session !== undefined) this.giveUp();
    this.session = session;
  }

  /** Before a goodbye. The server applies what has arrived by then, but can no longer say so. */
  sendLast(uplink: Uplink, nowMs: number): void {
    this.send(uplink, this.#tick, nowMs);
    this.acknowledge(this.#applied + this.#sent);
  }

  giveUp(): void {
    if (this.#waiting.length > 0) this.lost = this.lost.concat(this.#waiting.splice(0));
    this.#sent = this.#applied = 0;
  }
}
