import type { State } from "../generated/types";

export type Language = State["language"];

/** Each language's name in that language, so that it is recognizable from any other. */
export const LANGUAGE_NAMES: Record<Language, string> = {
  en: "English",
  "zh-Hans": "简体中文",
  "zh-Hant": "繁體中文",
};

export function isLanguage(tag: string | null): tag is Language {
  return tag !== null && Object.hasOwn(LANGUAGE_NAMES, tag);
}

export function detectBrowserLanguage(): Language {
  const preferredTag = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag));
  if (!preferredTag || /^en/i.test(preferredTag)) return "en";
  return new Intl.Locale(preferredTag).maximize().script === "Hant" ? "zh-Hant" : "zh-Hans";
}
