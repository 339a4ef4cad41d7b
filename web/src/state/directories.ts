/** Turns dropped directories into one zip file, which is then opened like any other file. */
import { maxDirectoryFiles } from "../generated/constants";
import type { Message } from "../generated/types";
import { runOperation } from "../rpc/scheduler";
import { errorMessage, runTask } from "../rpc/task";

/** Each open file takes a handle in the browser. */
const MAX_CONCURRENT_READS = 100;

/** Call this while the drop event is dispatched. Empty unless at least one dropped item is a directory. */
export function getDirectoryEntries({ items }: DataTransfer): FileSystemEntry[] {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory) ? entries : [];
}

/** The files by path. Stops soon after `maxDirectoryFiles`, so that Python can refuse quickly. */
async function listFiles(roots: FileSystemEntry[]): Promise<Map<string, FileSystemFileEntry>> {
  const files = new Map<string, FileSystemFileEntry>();
  async function visit(entries: FileSystemEntry[]): Promise<void> {
    for (const entry of entries) {
      if (entry.isFile) files.set(entry.fullPath.slice(1), entry as FileSystemFileEntry);
      else if (!entry.name.startsWith(".") || roots.includes(entry)) {
        const reader = (entry as FileSystemDirectoryEntry).createReader();
        // Each call returns a batch of the entries, and an empty one at the end.
        while (files.size <= maxDirectoryFiles) {
          const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
          if (!batch.length) break;
          await visit(batch);
        }
      }
    }
  }
  await visit(roots);
  return files;
}

async function mapInBatches<Item, Result>(
  items: Item[],
  read: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += MAX_CONCURRENT_READS)
    results.push(...(await Promise.all(items.slice(start, start + MAX_CONCURRENT_READS).map(read))));
  return results;
}

async function packEntries(roots: FileSystemEntry[], name: string): Promise<File | undefined> {
  const title: Message = { code: "page.opening", values: { name } };
  const entries = await listFiles(roots);
  const paths = await runTask(title, "directories.select_paths", { name, paths: [...entries.keys()] });
  if (!paths) return undefined;
  const files = await mapInBatches(
    paths,
    (path) => new Promise<File>((resolve, reject) => entries.get(path)?.file(resolve, reject)),
  );
  const sizes = files.map(({ size }) => size);
  const content = new Blob(files);
  const { error } = await runOperation("files.check_file_size", { name, size: content.size });
  if (error) {
    errorMessage.value = error;
    return undefined;
  }
  const payload = new Uint8Array(await content.arrayBuffer());
  const zip = await runTask(title, "directories.pack_directory", { paths, sizes }, payload);
  return zip && new File([zip as Uint8Array<ArrayBuffer>], name);
}

/** If the directories are refused or unreadable, sets `errorMessage` and resolves to undefined. */
export function readDirectories(roots: FileSystemEntry[]): Promise<File | undefined> {
  const name = roots.map((root) => root.name).join(" + ");
  return packEntries(roots, name).catch(() => {
    errorMessage.value = { code: "share.unreadable_file", values: { name } };
    return undefined;
  });
}
