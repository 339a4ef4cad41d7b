/** The prediction queries, and their sort order and filters, which persist across view changes. */
import { computed, signal } from "@preact/signals";
import type { Listing } from "../../generated/types";
import { createExperimentQuery, settingsQuery } from "../../state/results";
import { source } from "../../state/store";
import { secondFile } from "./secondFile";

const dataKey = computed(() => JSON.stringify([{ ...source.value, edits: null }, secondFile.value]));
const scope = () => dataKey.value;
const positive = computed(() => settingsQuery.result.value?.positive ?? null);
// The meaning of a share depends on the positive class.
const listingKey = computed(() => `${dataKey.value} ${positive.value}`);
const storedListing = signal<{ key: string; listing: Listing }>();

/** With a positive class, the rows start in descending order of its vote share. */
export const listing = computed((): Listing => {
  if (storedListing.value?.key === listingKey.value) return storedListing.value.listing;
  return positive.value === null ? { sort: "row", descending: false } : { sort: "share", descending: true };
});

export function changeListing(change: Partial<Listing>): void {
  storedListing.value = { key: listingKey.peek(), listing: { ...listing.peek(), ...change } };
}

export function clearFilters(): void {
  changeListing({ label: undefined, flag: undefined, minimum: undefined, maximum: undefined });
}

export const summaryQuery = createExperimentQuery("predict.summarize_predictions", () => ({}), {
  slow: true,
  scope,
});

/** Requests are aligned to blocks of rows, so that most scrolling needs no new request. */
export const ROW_BLOCK = 50;
export const requestedStart = signal(0);

/** Requested only after `summaryQuery` has computed the predictions. */
export const rowsQuery = createExperimentQuery(
  "predict.list_predictions",
  () => {
    const { result, pending } = summaryQuery.status.value;
    if (!result || pending) return null;
    return { listing: listing.value, start: requestedStart.value, count: 4 * ROW_BLOCK };
  },
  { scope, continuous: true },
);
