/** The color theme. It follows the system until the user selects another, and is always light in print. */
import { computed, signal } from "@preact/signals";
import { accessStorage } from "./webStorage";

type Theme = "light" | "dark";

const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
const getSystemTheme = (): Theme => (darkModeQuery.matches ? "dark" : "light");
const STORAGE_KEY = "knn-lab:theme";
const storedTheme = accessStorage("localStorage", (storage) => storage.getItem(STORAGE_KEY));
const selectedTheme = signal(storedTheme === "light" || storedTheme === "dark" ? storedTheme : null);
const systemTheme = signal(getSystemTheme());
const isPrinting = signal(false);

darkModeQuery.addEventListener("change", () => {
  systemTheme.value = getSystemTheme();
});
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    isPrinting.value = event === "beforeprint";
  });
}

export const theme = computed(
  (): Theme => (isPrinting.value ? "light" : (selectedTheme.value ?? systemTheme.value)),
);

export function toggleTheme(): void {
  const next = theme.peek() === "dark" ? "light" : "dark";
  selectedTheme.value = next === systemTheme.peek() ? null : next;
  accessStorage("localStorage", (storage) => storage.setItem(STORAGE_KEY, selectedTheme.peek() ?? "system"));
}
