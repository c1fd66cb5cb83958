// A loadout is a gun, which hits at once, and a shell, which flies. Times are in ticks.
const CORK = { kind: 'cork', speed: 26, lift: 0, gravity: 0, fuse: 180, reload: 150 };
const MARBLE = { kind: 'marble', speed: 17, lift: 3, gravity: 1, fuse: 80, reload: 110 };

export const LOADOUTS = [
  { name: 'Drummer', about: 'Quick peas, and a cork that bursts', damage: 13, reload: 9, shell: CORK },
  { name: 'Lookout', about: 'Two pins are enough, and a marble', damage: 55, reload: 44, shell: MARBLE },
  {
    name: 'Sapper',
    about: 'Slow tacks, and marbles by the bag',
    damage: 22,
    reload: 22,
    shell: { ...MARBLE, reload: 55 },
  },
];
