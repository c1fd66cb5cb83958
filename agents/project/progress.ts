/** Told often during long work. */
export type Progress = (label: string, done: number, total: number) => void;
