// The player's name is kept between visits, unless the browser refuses storage.
const KEY = 'tinpot.name';

export function savedName(): string {
  try {
    return localStorage.getItem(KEY) ?? '';
  } catch {
    return '';
  }
}

export function saveName(name: string): void {
  try {
    localStorage.setItem(KEY, name);
  } catch {
    // It still counts for this match.
  }
}
