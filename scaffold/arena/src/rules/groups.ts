// Rapier's collision groups: what a collider is in the high 16 bits, and what it meets in the low 16.
const ALL = 0xffff;
const LIMB = 1;
const SHELL = 2;
const fighterBit = (seat: number) => 0x100 << seat;
const groups = (is: number, meets: number) => ((is << 16) | meets) >>> 0;

/** A ragdoll blocks no fighter, and its limbs pass through each other. */
export const LIMB_GROUPS = groups(LIMB, ALL & ~LIMB & ~0xff00);
export const fighterGroups = (seat: number) => groups(fighterBit(seat), ALL & ~LIMB);
/** Shells and shots start inside whoever fires them. */
export const shotGroups = (seat: number) => groups(SHELL, ALL & ~SHELL & ~fighterBit(seat));
