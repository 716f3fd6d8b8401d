// What this browser remembers from one visit to the next.

/** @type {Map<string, string>} */
const forThisVisit = new Map(); // where the browser allows no storage

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`stonezero-${key}`) ?? forThisVisit.get(key) ?? null;
  } catch {
    return forThisVisit.get(key) ?? null;
  }
}

/** @type {(key: string, value: string) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(`stonezero-${key}`, value);
  } catch {
    forThisVisit.set(key, value);
  }
}
