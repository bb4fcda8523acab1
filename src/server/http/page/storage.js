// What the browser remembers for the page. One that blocks storage, or has none left, throws on any use of it.

const PREFIX = "wrdler:";

function memory(storage) {
  const attempt = (use, otherwise) => {
    try {
      return use(storage());
    } catch {
      return otherwise;
    }
  };
  return {
    get: (key) => attempt((items) => JSON.parse(items.getItem(PREFIX + key)), null),
    /** Returns whether it was kept. */
    set: (key, value) => attempt((items) => (items.setItem(PREFIX + key, JSON.stringify(value)), true), false),
    remove: (key) => attempt((items) => items.removeItem(PREFIX + key)),
    keys: () => attempt(Object.keys, []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)),
  };
}

/** Lasts until the tab closes. */
export const inTab = memory(() => sessionStorage);
/** Lasts, and is shared by all tabs. */
export const inBrowser = memory(() => localStorage);
