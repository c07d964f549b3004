// The files that a designer has chosen, and how they are read again after a new export.

const MAX_FILES = 16;
const MAX_BYTES = 64 << 20;
const MESH = /\.(obj|gltf|glb|fbx)$/i;
const LEVEL_FILE = /\.toml$/i;
/** What exporters leave beside a mesh, and a level has no use for. */
const UNUSED = /^\.|\.(png|jpe?g|webp|ktx2?|dds|tga|bmp|tiff?|exr|hdr|mtl|meta|import|blend1?)$/i;

/** A `File` cannot be read once it has changed on disk. A handle, where a browser gives one, can. */
export interface Source {
  name: string;
  read(): Promise<File>;
}

// Only some browsers have these two.
type ChoosingWindow = { showOpenFilePicker?(options: { multiple: true }): Promise<FileSystemFileHandle[]> };
type DroppedItem = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

export function fromFile(file: File): Source {
  return { name: file.name, read: async () => file };
}

function fromHandle(handle: FileSystemFileHandle): Source {
  return { name: handle.name, read: () => handle.getFile() };
}

/** Undefined if the browser has no such dialog, or refuses it. Empty if the user cancels. */
export async function pickHandles(): Promise<Source[] | undefined> {
  try {
    return (await (window as ChoosingWindow).showOpenFilePicker?.({ multiple: true }))?.map(fromHandle);
  } catch (error) {
    return (error as Error).name === "AbortError" ? [] : undefined;
  }
}

export async function droppedSources({ items }: DataTransfer): Promise<Source[]> {
  // Items can be asked only until the event is over, so all are asked before any answer is awaited.
  const asked = ([...items] as DroppedItem[]).flatMap((item) => {
    const file = item.getAsFile();
    return file ? [{ file, handle: item.getAsFileSystemHandle?.().catch(() => null) }] : [];
  });
  return Promise.all(
    asked.map(async ({ file, handle }) => {
      const given = await handle;
      if (given?.kind === "directory") throw new Error(`${file.name} is a folder; drop the files in it`);
      return given ? fromHandle(given as FileSystemFileHandle) : fromFile(file);
    }),
  );
}

export function meshName(sources: Source[]): string | undefined {
  return sources.find(({ name }) => MESH.test(name))?.name;
}

/** Files can be added one by one, since they may be in different folders. Another mesh is another level. */
export function withAdded(before: Source[], chosen: Source[]): Source[] {
  const added = chosen.filter(({ name }) => !UNUSED.test(name));
  const [oldMesh, newMesh] = [meshName(before), meshName(added)];
  if (oldMesh && newMesh && oldMesh.toLowerCase() !== newMesh.toLowerCase()) return added;
  const isReplaced = (old: string): boolean =>
    added.some(
      ({ name }) =>
        name.toLowerCase() === old.toLowerCase() || (LEVEL_FILE.test(name) && LEVEL_FILE.test(old)),
    );
  return [...before.filter(({ name }) => !isReplaced(name)), ...added];
}

export interface ReadFile {
  name: string;
  bytes: ArrayBuffer;
}

export async function readAll(sources: Source[]): Promise<ReadFile[]> {
  if (sources.length > MAX_FILES) throw new Error(`a level may have ${MAX_FILES} files`);
  const files: ReadFile[] = [];
  let total = 0;
  for (const { name, read } of sources) {
    const unreadable = (): never => {
      throw new Error(`the browser cannot read ${name}, which has changed or gone; choose or drop it again`);
    };
    const file = await read().catch(unreadable);
    if ((total += file.size) > MAX_BYTES)
      throw new Error(`a level's files may have ${MAX_BYTES >> 20} MiB in all; export it without textures`);
    files.push({ name, bytes: await file.arrayBuffer().catch(unreadable) });
  }
  return files;
}
