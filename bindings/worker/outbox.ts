// After a key press, Chrome holds a worker's messages until it has drawn the next frame. It does not hold those of a
// BroadcastChannel. That copies, and the whole origin can hear it, so it has a random name and carries only the poses
// that answer an input. They go the usual way as well, and the page takes whichever comes first.
import type { PoseFrame } from '../../kernel/timeline/frames.js';
import type { Update } from './base-host.js';

/** `end` counts all the pose frames that the worker has sent, these included, so the page can skip those it has. */
export interface NumberedPoses {
  readonly poses: readonly PoseFrame[];
  readonly end?: number;
}

/** The frames just before an urgent one may be held as well, so they go with it. */
const KEPT_FRAMES = 3;

export class Outbox {
  channel: BroadcastChannel | undefined;
  #end = 0;
  #kept: PoseFrame[] = [];

  /** Numbers an update's poses, and lists the buffers that can move to the page without a copy. */
  pack(update: Update): [Update, Transferable[]] {
    const { frames, poses, urgent } = update;
    this.#end += poses.length;
    const end = this.#end;
    if (urgent && poses.length > 0)
      this.channel?.postMessage({ poses: [...this.#kept.splice(0), ...poses], end } satisfies NumberedPoses);
    else
      this.#kept = [
        ...this.#kept,
        ...poses.slice(-KEPT_FRAMES).map((frame) => ({ ...frame, buffer: frame.buffer.slice(0) })),
      ].slice(-KEPT_FRAMES);
    return [{ ...update, end }, [...frames, ...poses].map(({ buffer }) => buffer)];
  }
}
