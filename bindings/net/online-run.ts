import { UsageError } from '../../kernel/data/errors.js';
import { Run } from '../page/run.js';

const refuse = (call: string) =>
  Promise.reject(
    new UsageError(`run.${call} is not for online play: the server keeps the match's time and state`),
  );

/** A run whose time belongs to the match. */
export class OnlineRun extends Run {
  override step = () => refuse('step');
  override restart = () => refuse('restart');
  override play = () => refuse('play');
  override seek = () => refuse('seek');
  override takeOver = () => refuse('takeOver');
  override mark = () => refuse('mark');
  override rewind = () => refuse('rewind');
  override preview = () => refuse('preview');
  override checkpoint = () => refuse('checkpoint');
}
