// What this browser remembers from one visit to the next.

const PREFIX = "stonezero-";

/** @type {Map<string, string>} What the browser would not store, as when its storage is full. */
const forThisVisit = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return forThisVisit.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Gives whether it will outlast this visit. @type {(key: string, value: string) => boolean} */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, value);
    forThisVisit.delete(key);
    return true;
  } catch {
    forThisVisit.set(key, value);
    return false;
  }
}

/** The stored keys that begin so. @param {string} start */
export function storedKeys(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
