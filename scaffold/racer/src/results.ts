// The order of the race. A place is final once it is given, whoever comes, goes or coasts afterwards.
import type { Entity } from 'sametick';
import type { Car } from './car.js';

export interface Result {
  entity: Entity;
  /** The player who was at the wheel when the place was given, or NOBODY for a rival. */
  driver: number;
}

export interface Field {
  cars: Car[];
  /** The winner first. */
  results: Result[];
}

const time = ({ finishTicks }: Car) => finishTicks || Number.MAX_SAFE_INTEGER;

/** Those of these cars that have no place yet: by time if they are home, and then by distance. */
function unplaced({ results }: Field, cars: readonly Car[]): Car[] {
  return cars
    .filter((car) => !results.some(({ entity }) => entity === car.entity))
    .sort((a, b) => time(a) - time(b) || b.along - a.along);
}

/** Gives these cars the next places. */
export function classify(field: Field, cars: readonly Car[]): void {
  for (const { entity, player } of unplaced(field, cars)) field.results.push({ entity, driver: player });
}

/** 1 for the leader. */
export function placeOf(field: Field, car: Car): number {
  const order = [...field.results, ...unplaced(field, field.cars)];
  return 1 + order.findIndex(({ entity }) => entity === car.entity);
}
