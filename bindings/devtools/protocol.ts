// What the overlay and the dev server agree on.

/** From Vite's base. Takes a posted tape, and answers with its path. */
export const SAVE_ROUTE = '@sametick/tape';
/** Carries `{ message, stack }` to the server, which shows it in Vite's overlay. */
export const ERROR_EVENT = 'sametick:error';
