/**
 * The name of a build's cache and of the lock held by its open pages. `scope` separates sites on one origin.
 */
export function getCacheName(scope: string, build: string): string {
  return `knn-lab ${scope} ${build}`;
}
