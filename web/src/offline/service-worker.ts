/**
 * Caches each build atomically and serves requests from the cache.
 *
 * A new build becomes current once it is completely cached, and appears on the next page load. Open pages
 * keep requesting their own build's content-hashed files, which stay cached until those pages close.
 *
 * The install event performs the whole update, and the active worker serves the newest build. `skipWaiting`
 * is avoided: if a request reaches a stopping worker, Chromium can stall the request or the update.
 */

import { getCacheName } from "./cacheName";

/** Defined at build time by tools/offline.py. */
declare const SITE: {
  build: string;
  texts: Record<string, [type: string, text: string]>;
  /** Each path's integrity hash. */
  assets: Record<string, string>;
};

/** TypeScript's own types for service workers can't be loaded beside the page's. */
interface WorkerEvent extends MessageEvent {
  request: Request;
  waitUntil(promise: Promise<unknown>): void;
  respondWith(response: Response | Promise<Response>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const buildCacheName = getCacheName(scope, SITE.build);
/** Caches the files with fixed names from the newest complete build. */
const entryCacheName = getCacheName(scope, "entrance");

async function fetchAsset(path: string, integrity: string): Promise<Response> {
  // The page has just fetched most of these, but the browser's cache may also hold a damaged copy.
  const fetchWithCacheMode = (cache: RequestCache) => fetch(path, { cache, integrity });
  return (
    (await caches.match(path)) ?? fetchWithCacheMode("force-cache").catch(() => fetchWithCacheMode("reload"))
  );
}

async function cacheMissingAssets(): Promise<void> {
  const missing = new Map<string, Response>();
  await Promise.all(
    Object.entries(SITE.assets).map(async ([path, hash]) => {
      if (!(await caches.match(path, { cacheName: buildCacheName })))
        missing.set(path, await fetchAsset(path, hash));
    }),
  );
  const cache = await caches.open(buildCacheName);
  await Promise.all([...missing].map(([path, response]) => cache.put(path, response)));
}

async function cacheEntryFiles(): Promise<void> {
  const cache = await caches.open(entryCacheName);
  await Promise.all(
    Object.entries(SITE.texts).map(([path, [type, text]]) =>
      cache.put(path, new Response(text, { headers: { "Content-Type": `${type}; charset=utf-8` } })),
    ),
  );
}

/** Another site on this origin may have emptied the caches. */
async function repairCaches(): Promise<void> {
  await cacheMissingAssets();
  if (!(await caches.has(entryCacheName))) await cacheEntryFiles();
}

async function deleteUnusedCaches(): Promise<void> {
  const inUse = (await navigator.locks.query()).held?.map((lock) => lock.name) ?? [];
  const others = (await caches.keys()).filter(
    (name) => name.startsWith(getCacheName(scope, "")) && name !== buildCacheName && name !== entryCacheName,
  );
  // Also keep the previous build: a page that is still loading it holds no lock yet.
  const unused = others.slice(0, -1).filter((name) => !inUse.includes(name));
  await Promise.all(unused.map((name) => caches.delete(name)));
}

self.addEventListener("install", (event) =>
  event.waitUntil(cacheMissingAssets().then(cacheEntryFiles).then(deleteUnusedCaches)),
);

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Replies with the cached build's id, or null if the cache cannot be repaired.
self.addEventListener("message", (event) => {
  const cached = repairCaches().then(
    () => SITE.build,
    () => null,
  );
  event.waitUntil(cached.then((build) => event.ports[0]?.postMessage(build)));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const requestedPath = request.url.slice(scope.length).replace(/[?#].*/, "");
  const path = requestedPath === "" || requestedPath === "index.html" ? "./" : requestedPath;
  if (Object.keys(SITE.texts).includes(path) || path.startsWith("assets/")) {
    const matchOptions = path.startsWith("assets/") ? {} : { cacheName: entryCacheName };
    event.respondWith(caches.match(path, matchOptions).then((cached) => cached ?? fetch(request)));
  }
});
