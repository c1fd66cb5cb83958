// Synthesised sound: no files to load. M mutes.
import { isPlainPress } from './buttons.js';

export interface Tone {
  hz: number;
  /** The pitch slides here. */
  toHz?: number;
  seconds?: number;
  /** For `noise`, the pitch is a filter's. */
  wave?: 'sine' | 'triangle' | 'square' | 'sawtooth' | 'noise';
  volume?: number;
  delaySeconds?: number;
}

let output: { context: AudioContext; master: GainNode; noise: AudioBuffer } | undefined;

/** The compressor alone still lets a pile of loud sounds clip. */
const HEADROOM = 0.75;

let muted = false;
const muteListeners = new Set<(muted: boolean) => void>();

export const isMuted = () => muted;

export function setMuted(next: boolean): void {
  muted = next;
  if (output) output.master.gain.value = muted ? 0 : 1;
  for (const listener of muteListeners) listener(muted);
}

/** Calls `listener` now, and on each change until `signal` aborts. */
export function onMute(listener: (muted: boolean) => void, signal: AbortSignal): void {
  muteListeners.add(listener);
  signal.addEventListener('abort', () => muteListeners.delete(listener));
  listener(muted);
}

function open() {
  const context = new AudioContext();
  const master = new GainNode(context, { gain: muted ? 0 : 1 });
  const noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  master
    .connect(new DynamicsCompressorNode(context))
    .connect(new GainNode(context, { gain: HEADROOM }))
    .connect(context.destination);
  return { context, master, noise };
}

// Browsers allow sound only once the player has touched something.
function wake(event: Event): void {
  if (!event.isTrusted) return;
  output ??= open();
  void output.context.resume();
  if (event instanceof KeyboardEvent && event.code === 'KeyM' && isPlainPress(event)) setMuted(!muted);
}
for (const type of ['keydown', 'pointerup']) addEventListener(type, wake);
document.addEventListener(
  'visibilitychange',
  () => void output?.context[document.hidden ? 'suspend' : 'resume'](),
);

function voice({ context, master, noise }: NonNullable<typeof output>, wave: NonNullable<Tone['wave']>) {
  const gain = new GainNode(context, { gain: 0 });
  gain.connect(master);
  if (wave !== 'noise') {
    const source = new OscillatorNode(context, { type: wave });
    source.connect(gain);
    return { source, pitch: source.frequency, level: gain.gain };
  }
  const source = new AudioBufferSourceNode(context, { buffer: noise, loop: true });
  const filter = new BiquadFilterNode(context, { type: 'lowpass' });
  source.connect(filter).connect(gain);
  return { source, pitch: filter.frequency, level: gain.gain };
}

export function tone({
  hz,
  toHz = hz,
  seconds = 0.2,
  wave = 'triangle',
  volume = 0.2,
  delaySeconds = 0,
}: Tone): void {
  if (output?.context.state !== 'running') return;
  const { source, pitch, level } = voice(output, wave);
  const from = output.context.currentTime + delaySeconds;
  pitch.setValueAtTime(hz, from).exponentialRampToValueAtTime(toHz, from + seconds);
  level
    .setValueAtTime(0, from)
    .linearRampToValueAtTime(volume, from + 0.008)
    .exponentialRampToValueAtTime(0.001, from + seconds);
  source.start(from);
  source.stop(from + seconds);
}

/** Notes one after another, in semitones from middle C. */
export function melody(notes: readonly number[], stepSeconds = 0.1, style: Partial<Tone> = {}): void {
  for (const [index, note] of notes.entries())
    tone({
      seconds: stepSeconds * 4,
      ...style,
      hz: 261.63 * 2 ** (note / 12),
      delaySeconds: index * stepSeconds,
    });
}

/** A sound that goes on, such as an engine. Call the result in every frame. */
export function drone(wave: NonNullable<Tone['wave']>): (hz: number, volume: number) => void {
  let playing: ReturnType<typeof voice> | undefined;
  return (hz, volume) => {
    if (output?.context.state !== 'running') return;
    if (!playing) {
      playing = voice(output, wave);
      playing.source.start();
    }
    playing.pitch.setTargetAtTime(hz, output.context.currentTime, 0.05);
    playing.level.setTargetAtTime(volume, output.context.currentTime, 0.05);
  };
}
