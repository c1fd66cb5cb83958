// Tapes to play, and checkpoints. The host imports this on first use, so a page that needs neither downloads neither.
export { resumeTimeline, writeCheckpoint } from '../../kernel/tape/checkpoint.js';
export { timelineFromTape } from '../../kernel/tape/play.js';
export { readTape } from '../../kernel/tape/read.js';
