import { useObserved, useRun } from '../hooks.js';
import { LOADOUTS } from '../rules/loadouts.js';

/** Sets the same input as the number keys and the bumpers do. */
export function Loadouts({ seat }: { seat: number }) {
  const run = useRun();
  const chosen = useObserved(({ seats }) => seats[seat].nextLoadout);
  return (
    <fieldset className="loadouts" aria-label="Loadout">
      {LOADOUTS.map(({ name, about }, loadout) => (
        <label key={name}>
          <input
            type="radio"
            name="loadout"
            checked={loadout === chosen}
            onChange={() => run.input.set({ loadout })}
          />
          <b>
            <kbd>{loadout + 1}</kbd> {name}
          </b>
          <small>{about}</small>
        </label>
      ))}
    </fieldset>
  );
}
