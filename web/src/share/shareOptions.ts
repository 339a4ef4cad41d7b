/** The Share dialog's options, and the state and link derived from them. */
import { computed, signal } from "@preact/signals";
import type { State } from "../generated/types";
import { createQuery } from "../rpc/query";
import { datasetKey, sharedHiddenControls } from "../state/datasets";
import { state } from "../state/store";
import { getSiteUrl } from "../worker/edition";

export type Control = NonNullable<State["hidden"]>[number];

export const includeData = signal(false);

export const hasUserData = computed(() => Boolean(state.value.source.file ?? state.value.second));

export const sharedState = computed((): State => {
  const { view } = state.value;
  const hidden = sharedHiddenControls.value[datasetKey.value ?? ""] ?? [];
  const viewIsHidden = hidden.some((control) => control === (view === "data" ? "table" : view));
  return { ...state.value, hidden, view: viewIsHidden ? "explore" : view };
});

const request = computed(() => {
  const site = getSiteUrl();
  return site === null ? null : { state: sharedState.value, site, include_data: includeData.value };
});

/** Scoped to the whole request, so that a stale link, which may include data, is never shown. */
export const linkQuery = createQuery("sharing.create_share_link", () => request.value, {
  scope: () => request.value,
});
