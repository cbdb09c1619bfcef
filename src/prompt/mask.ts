import { linesOf, type Source } from '../change/source.ts';
import { type ChangedFile, numberedLines } from '../core/diff.ts';
import { isCredentialFile } from '../secrets/credential-files.ts';
import { maskSecrets } from '../secrets/scan.ts';

export type Masking = Awaited<ReturnType<typeof maskSecrets>>;

/** A source with every key masked and no credential file. */
export interface MaskedSource extends Source {
  /** Only those of the texts that have keys. */
  withKeys(names: Iterable<string>): Promise<Map<string, Masking>>;
}

export function maskedSource(source: Source, keyless: Set<string> = new Set()): MaskedSource {
  const cache = new Map<string, Promise<Masking>>();
  const mask = async (names: Iterable<string>): Promise<[string, Masking][]> => {
    const texts = [...(await source.read(names))];
    for (const [name, text] of texts) if (!cache.has(name)) cache.set(name, maskSecrets(text));
    return Promise.all(texts.map(async ([name]) => [name, (await cache.get(name)) as Masking]));
  };
  return {
    paths: source.paths,
    async read(names) {
      const allowed = [...names].filter((name) => !isCredentialFile(name.slice(name.indexOf(':') + 1)));
      return new Map((await mask(allowed)).map(([name, { text }]) => [name, text]));
    },
    withKeys: async (names) =>
      new Map(
        (await mask([...names].filter((name) => !keyless.has(name)))).filter(([, { secrets }]) => secrets.length > 0),
      ),
  };
}

/** Whole files are scanned rather than hunks, since a hunk may show only the middle of a key. */
export async function maskFiles(files: ChangedFile[], source: MaskedSource): Promise<ChangedFile[]> {
  const keyed = await source.withKeys(files.flatMap(({ blob, oldBlob }) => [blob, oldBlob]));
  return files.map((file) => {
    const [before, after] = [file.oldBlob, file.blob]
      .map((blob) => keyed.get(blob))
      .map((found) => found && linesOf(found.text));
    if (!before && !after) return file;
    const hunks = file.hunks.map((hunk) => ({
      ...hunk,
      // git cuts a heading short, and half a key is not recognised.
      heading: '',
      lines: numberedLines(hunk).map(({ sign, text, oldLine, newLine }) => {
        const [old, now] = [
          sign === '+' ? undefined : before?.[oldLine - 1],
          sign === '-' ? undefined : after?.[newLine - 1],
        ];
        return sign + ([now, old].find((masked) => masked !== undefined && masked !== text) ?? text);
      }),
    }));
    return { ...file, hunks };
  });
}
