import { freezeData, hashData, type Tree } from '../data/data.js';
import { show } from '../data/errors.js';
import type { Hasher } from '../data/hasher.js';
import { MAX_PLAYERS } from '../data/limits.js';
import { type InputCodec, type InputValues, type PackedInput, sameInput } from './input.js';
import type { Inputs } from './input-runs.js';

/** Who is present, and what they hold. Replaced, never changed. */
export interface Roster {
  readonly present: readonly number[];
  readonly away: readonly number[];
  readonly spectators: number;
  /** By player number, what its last holder joined with. Empty if the game declares no `player`. */
  readonly data: readonly (Readonly<Tree> | null)[];
  readonly inputs: Inputs;
  /** `inputs` as the game reads them. It may keep one in its state, so their identity is part of a snapshot. */
  readonly values: readonly InputValues[];
  readonly neutral: InputValues;
  /** The tick before, for edges. */
  readonly before: HeldInputs;
}

type HeldInputs = Pick<Roster, 'present' | 'inputs'>;

/** Answers the game's questions about players. */
export class Players {
  roster: Roster;

  constructor(readonly codec: InputCodec) {
    const before = { present: Object.freeze([]), inputs: [] };
    const neutral = freezeData(codec.unpack(codec.neutral));
    this.roster = {
      ...before,
      away: Object.freeze([]),
      spectators: 0,
      data: [],
      values: [],
      neutral,
      before,
    };
  }

  beginTick(inputs: Inputs): void {
    const { roster } = this;
    const values = inputs === roster.inputs ? roster.values : this.#unpack(inputs);
    // Every tick does this, and a spread is several times slower.
    const { present, away, spectators, data, neutral } = roster;
    const before = { present, inputs: roster.inputs };
    this.roster = { present, inputs, away, spectators, data, values, neutral, before };
  }

  #unpack(inputs: Inputs): InputValues[] {
    const { codec, roster } = this;
    return [...inputs].map((input = codec.neutral, player) => {
      if (sameInput(input, codec.neutral)) return roster.neutral;
      const unchanged = sameInput(input, roster.inputs[player] ?? codec.neutral);
      return (unchanged && roster.values[player]) || freezeData(codec.unpack(input));
    });
  }

  /** Returns false if nothing changes. */
  setPresent(player: number, present: boolean): boolean {
    if (this.roster.present.includes(player) === present) return false;
    const others = this.roster.present.filter((other) => other !== player);
    this.roster = {
      ...this.roster,
      present: Object.freeze(present ? [...others, player].sort((a, b) => a - b) : others),
    };
    this.setAway(this.roster.away);
    return true;
  }

  setData(player: number, given: Readonly<Tree>): void {
    const before = this.roster.data;
    const data = Array.from({ length: Math.max(before.length, player + 1) }, (_, other) =>
      other === player ? given : (before[other] ?? null),
    );
    this.roster = { ...this.roster, data: Object.freeze(data) };
  }

  data(player: number): Readonly<Tree> {
    const data = this.roster.data[player];
    if (data) return data;
    throw new Error(
      `player ${show(player)} has no data: they have never joined, or defineGame declares no \`player\``,
    );
  }

  /** Only those present can be away. */
  setAway(players: readonly number[]): void {
    this.roster = {
      ...this.roster,
      away: Object.freeze(players.filter((player) => this.roster.present.includes(player))),
    };
  }

  setSpectators(spectators: number): void {
    this.roster = { ...this.roster, spectators };
  }

  hash(hasher: Hasher): void {
    const { present, away, spectators, data } = this.roster;
    for (const player of present) {
      hasher.tag(away.includes(player) ? 7 : 6, player);
      for (const value of this.packed(player)) hasher.number(value);
    }
    if (spectators > 0) hasher.tag(8, spectators);
    if (data.length > 0) hashData(hasher, 'players', data);
  }

  /** An absent player's input is neutral. */
  packed(player: number, { present, inputs }: HeldInputs = this.roster): PackedInput {
    if (!Number.isInteger(player) || player < 0 || player >= MAX_PLAYERS)
      throw new Error(
        `expected a player from 0 to ${MAX_PLAYERS - 1}, got ${show(player)}; the first is 0, as in world.input(0)`,
      );
    return (present.includes(player) && inputs[player]) || this.codec.neutral;
  }

  input(player: number): InputValues {
    const { values, neutral } = this.roster;
    return this.packed(player) === this.codec.neutral ? neutral : (values[player] ?? neutral);
  }

  /** 1 on the tick that a button goes down, -1 on the tick that it comes up, else 0. */
  edge(player: number, name: string): number {
    const now = this.packed(player);
    const { kind, offset } = this.codec.field(name);
    if (kind !== 'button')
      throw new Error(`input ${show(name)} is not a button; read world.input(player).${name}`);
    return (now[offset] as number) - (this.packed(player, this.roster.before)[offset] as number);
  }
}
