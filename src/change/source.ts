import { type Git, readBlobs, splitNul } from '../system/git.ts';

/** The text behind a change, by blob id or as `TREE:PATH`. */
export interface Source {
  /** Names that are not files are left out of the result. */
  read(names: Iterable<string>): Promise<Map<string, string>>;
  paths(tree: string): Promise<string[]>;
}

/** `atHand` gives a text that need not be asked of git. */
export function gitSource(git: Git, atHand?: (name: string) => string | undefined): Source {
  const cache = new Map<string, Promise<string | undefined>>();
  return {
    async read(names) {
      // cat-file takes `TREE:./x` as relative to the folder, and dies on one that leaves it.
      const wanted = [...new Set(names)].filter((name) => name && !name.includes('\0') && !/^\w+:\.\.?\//.test(name));
      for (const name of wanted) {
        const text = cache.has(name) ? undefined : atHand?.(name);
        if (text !== undefined) cache.set(name, Promise.resolve(text));
      }
      const missing = wanted.filter((name) => !cache.has(name));
      const blobs = readBlobs(git, missing);
      for (const [n, name] of missing.entries())
        cache.set(
          name,
          blobs.then((all) => all[n]?.toString()),
        );
      const texts = await Promise.all(wanted.map((name) => cache.get(name)));
      return new Map(wanted.flatMap((name, n) => (texts[n] === undefined ? [] : [[name, texts[n]]])));
    },
    paths: async (tree) => splitNul(await git.text(['ls-tree', '-r', '-z', '--name-only', tree])),
  };
}

export function memorySource(texts: Map<string, string>): Source {
  return {
    read: async (names) =>
      new Map([...names].flatMap((name) => (texts.has(name) ? [[name, texts.get(name) as string]] : []))),
    paths: async (tree) =>
      [...texts.keys()].flatMap((name) => (name.startsWith(`${tree}:`) ? [name.slice(tree.length + 1)] : [])),
  };
}

/** As git counts them: only a line feed ends a line. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines of each of these files that exists in `tree`, by path. */
export async function readLines(
  source: Source,
  tree: string,
  paths: Iterable<string | null>,
): Promise<Map<string, string[]>> {
  const texts = await source.read([...paths].flatMap((path) => (path ? [`${tree}:${path}`] : [])));
  return new Map([...texts].map(([name, text]) => [name.slice(tree.length + 1), linesOf(text)]));
}
