/** The app runs as a site, or as one file that has the site's other files inside it. */

const marker = document.querySelector<HTMLMetaElement>('meta[name="one-file-edition"]');

export const isSingleFile = marker !== null;

/** The base URL for links. In the single-file edition it is null unless set at build time. */
export function getSiteUrl(): string | null {
  return marker ? marker.content || null : location.href.replace(/#.*/, "");
}

/** The URL from which to fetch the site file at `path`. */
export function resolveAssetUrl(path: string): string {
  return marker ? `data:;base64,${document.getElementById(path)?.textContent}` : path;
}
