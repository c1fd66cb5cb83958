import type { Control } from '../../../common/src/kit/index.js';

/** Where they differ from sametick's defaults. A gamepad's Start presses whichever button is on screen. */
export const CONTROLS = { lob: ['Mouse2', 'KeyE', 'Pad6'], restart: ['KeyR'] };

export const TOUCH_BUTTONS = { fire: 'Fire', jump: 'Jump', lob: 'Lob' };

export const HELP: Control[] = [
  { does: 'Move', keys: 'W A S D', pad: 'Left stick', touch: 'Stick' },
  { does: 'Look', keys: 'Click, then the mouse', pad: 'Right stick', touch: 'Drag' },
  { does: 'Fire', keys: 'Left button, F', pad: 'Right trigger', touch: 'Fire' },
  { does: 'Lob a shell', keys: 'Right button, E', pad: 'Left trigger', touch: 'Lob' },
  { does: 'Jump', keys: 'Space', pad: 'A', touch: 'Jump' },
  { does: 'Next loadout', keys: '1, 2, 3', pad: 'Bumpers', touch: 'While down' },
];
