/** By seat. */
export const PAINTS = [
  '#ff6a55',
  '#4db4ff',
  '#ffcb3d',
  '#5fdc8b',
  '#c58cff',
  '#ff9a3d',
  '#ff8fc4',
  '#45e0dc',
];

export const CREAM = '#fff4dc';
export const TIN = '#b9c6d2';
export const INK = '#27304d';
export const BRASS = '#ffc23c';
export const WOOD = '#e9b877';
export const RED = '#ea5a47';
export const TEAL = '#2fa7a0';
export const BLUE = '#4a7fd1';
export const MUSTARD = '#f2b63c';
export const TOY_COLORS = [RED, MUSTARD, TEAL, BLUE, CREAM];
