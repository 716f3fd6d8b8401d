// Keeps an export's files, so that its page works offline. The export puts it beside index.html.

/** @type {{version: string, files: string[]}} The export fills it in. */
const EXPORT = { version: "", files: [] };

// Its own types cannot be had beside the page's.
const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const PREFIX = `stonezero ${scope} `;
const CACHE = PREFIX + EXPORT.version;
const PAGES = [scope, `${scope}index.html`];
// Each has the version in its address, so a kept copy is never out of date.
const FILES = EXPORT.files.map((file) => new URL(file, scope).href);

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  const page = await fetch(PAGES[1], { cache: "no-cache" });
  if (!page.ok) throw new Error(`index.html: the host answered ${page.status}`);
  // A copy, since some hosts redirect index.html, and a page may not come from a kept redirect.
  await cache.put(scope, new Response(await page.blob(), { headers: page.headers }));
  await worker.skipWaiting();
}

async function activate() {
  const names = await caches.keys();
  const old = names.filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} url */
const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

/** The page comes from the host whenever that can be reached, so a new export shows at once. */
function respond(/** @type {any} */ event) {
  const { request } = event;
  if (PAGES.includes(request.url.split(/[?#]/)[0])) {
    event.respondWith(fetch(request, { cache: "no-cache" }).catch(() => kept(scope)));
  } else if (FILES.includes(request.url)) {
    event.respondWith(kept(request.url).then((response) => response ?? fetch(request)));
  }
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", respond);
