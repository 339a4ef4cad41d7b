/** Registers the service worker and tracks whether the site is cached for offline use. */

import { signal } from "@preact/signals";
import { isSingleFile } from "../worker/edition";
import { getCacheName } from "./cacheName";

export type OfflineState = "waiting" | "saving" | "ready" | "updated" | "failed" | "unavailable";

const SCRIPT_URL = "service-worker.js";
const build = document.querySelector<HTMLMetaElement>('meta[name="build"]')?.content ?? "";
const isSupported = !isSingleFile && "serviceWorker" in navigator;

export const offlineState = signal<OfflineState>(
  isSingleFile ? "ready" : isSupported ? "waiting" : "unavailable",
);

if (isSupported) {
  // Held until the page closes, so that an update leaves this build's files in place.
  const name = getCacheName(new URL(".", location.href).href, build);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
}

function waitForState(worker: ServiceWorker, ...states: ServiceWorkerState[]): Promise<void> {
  return new Promise((resolve) => {
    const check = () => [...states, "redundant"].includes(worker.state) && resolve();
    worker.addEventListener("statechange", check);
    check();
  });
}

/** Resolves to the build that the next page load will use, or null if it is not completely cached. */
function getCachedBuild(registration: ServiceWorkerRegistration): Promise<string | null> {
  const worker = registration.waiting ?? registration.active;
  return new Promise((resolve) => {
    if (!worker || worker.state === "redundant") return resolve(null);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    worker.postMessage(null, [port2]);
    // A worker that becomes redundant never replies, so retry with its replacement.
    void waitForState(worker).then(() => resolve(getCachedBuild(registration)));
  });
}

/** Unregisters if SCRIPT_URL returns 404, so that the cache does not mask another site at this URL. */
async function unregisterIfRemoved(registration: ServiceWorkerRegistration): Promise<boolean> {
  const response = await fetch(SCRIPT_URL, { method: "HEAD", cache: "no-store" }).catch(() => null);
  return response?.status === 404 && registration.unregister();
}

/** Waits for any installing worker, then resolves to the offline state. */
async function resolveOfflineState(registration: ServiceWorkerRegistration): Promise<OfflineState> {
  const installing = registration.installing;
  // The first worker must also activate and claim the page. On an update, the active worker serves the new
  // build.
  const installedStates: ServiceWorkerState[] = registration.active ? ["installed", "activating"] : [];
  if (installing) await waitForState(installing, ...installedStates, "activated");
  const cachedBuild = await getCachedBuild(registration);
  if (cachedBuild === build) return "ready";
  return cachedBuild && installing?.state !== "redundant" ? "updated" : "failed";
}

async function registerServiceWorker(): Promise<void> {
  const registration = await navigator.serviceWorker.register(SCRIPT_URL, { updateViaCache: "none" });
  // The browser and other tabs also trigger updates. Their failures do not change the state.
  registration.onupdatefound = async () => {
    const nextState = await resolveOfflineState(registration);
    if (nextState !== "failed") offlineState.value = nextState;
  };
  if (registration.active) {
    // Report a cached build as ready without waiting for the network.
    const isCached = (await getCachedBuild(registration)) === build;
    if (isCached && offlineState.value === "saving") offlineState.value = "ready";
    const isRemoved = await registration.update().then(
      () => false,
      () => unregisterIfRemoved(registration),
    );
    if (isRemoved) throw new Error("The site is no longer served here");
  }
  offlineState.value = await resolveOfflineState(registration);
}

export async function enableOffline(): Promise<void> {
  offlineState.value = "saving";
  await registerServiceWorker().catch(() => {
    offlineState.value = "failed";
  });
}
