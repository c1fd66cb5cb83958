import type { Tree } from '../data/data.js';
import type { ArgsOf, ValuesOf } from '../input/actions.js';
import type { Part, Parts } from '../world/world.js';

type SendArguments<Command> = keyof ArgsOf<Command> extends never
  ? [args?: Record<string, never>, player?: number]
  : [args: ArgsOf<Command>, player?: number];

/** The discrete changes that a caller can make. Each runs in the next tick and goes on the tape. */
export abstract class ActionSender<P extends Parts> {
  protected abstract queue(action: Tree): void;

  send<Name extends keyof Part<P, 'commands'> & string>(
    command: Name,
    ...[args, player]: SendArguments<Part<P, 'commands'>[Name]>
  ): void {
    this.queue({ command, args, player });
  }

  join(player: number, data?: Partial<ValuesOf<Part<P, 'player'>>>): void {
    this.queue({ join: player, data });
  }

  leave(player: number): void {
    this.queue({ leave: player });
  }

  setParams(params: Partial<Part<P, 'params'>>): void {
    this.queue({ params });
  }

  /** Sets a test up. Objects merge into the state, and everything else replaces. */
  setState(state: object): void {
    this.queue({ state });
  }
}
