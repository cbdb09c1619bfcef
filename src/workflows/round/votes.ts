import { findQuote, locateLines, numbered, resolvePath, scopeAt } from '../../answers/locate.ts';
import { readLines } from '../../change/source.ts';
import { anchorAt } from '../../core/anchor.ts';
import type { ChangedFile } from '../../core/diff.ts';
import type { CastVote } from '../../core/finding.ts';
import { once } from '../../core/once.ts';
import { shorten } from '../../core/text.ts';
import type { Claim } from '../../core/vote.ts';
import { maskClaim } from '../../secrets/claims.ts';
import type { Session } from '../session/index.ts';

export type LocatedClaim = Omit<CastVote, 'lane' | 'model' | 'index' | 'round'>;

const longest = { category: 40, title: 400, detail: 8000, quote: 2000, fix: 8000 };

/** An agent can read an unchanged file that holds a key, and quote it. */
async function safeToStore(claim: Claim): Promise<Claim> {
  const safe = await maskClaim(claim);
  for (const key of Object.keys(longest) as (keyof typeof longest)[]) safe[key] = shorten(safe[key], longest[key]);
  return safe;
}

/** Gives a function that places claims in the snapshot. None is dropped: one that cannot be placed is marked. */
export function locator(
  { change, masked }: Session,
  changed: ChangedFile[],
): (claims: Claim[]) => Promise<LocatedClaim[]> {
  const { base, tree, skipped } = change.snapshot;
  const byPath = new Map(
    changed.flatMap(
      (file) =>
        [
          [file.oldPath, file],
          [file.path, file],
        ] as const,
    ),
  );
  for (const file of changed) byPath.set(file.path, file);
  const changedPaths = [...byPath.keys()];
  const allPaths = once(async () => [...new Set([...changedPaths, ...(await change.source.paths(tree))])]);
  const hunkLines = once(() =>
    changed.map((file) => ({
      file,
      lines: numbered(file.hunks.flatMap(({ lines }) => lines).map((line) => line.slice(1))),
    })),
  );

  async function fileOf({ file, quote }: Claim): Promise<string | undefined> {
    const exact =
      file === null ? undefined : (resolvePath(file, changedPaths, true) ?? resolvePath(file, await allPaths(), true));
    const named =
      exact ?? (file === null ? undefined : (resolvePath(file, await allPaths()) ?? resolvePath(file, changedPaths)));
    // A renamed file's old name counts as the new one, unless another file has taken it.
    if (named !== undefined) return byPath.get(named)?.path ?? named;
    const quoting = quote ? hunkLines().filter(({ lines }) => findQuote(quote, lines).length > 0) : [];
    return quoting.length === 1 ? quoting[0]?.file.path : undefined;
  }

  return async (written) => {
    const claims = await Promise.all(written.map(safeToStore));
    const paths = await Promise.all(claims.map(fileOf));
    const wanted = paths.map((path) => path ?? null);
    const [shown, raw] = await Promise.all([readLines(masked, tree, wanted), readLines(change.source, tree, wanted)]);
    return Promise.all(
      claims.map(async (claim, n): Promise<LocatedClaim> => {
        const file = paths[n];
        if (file === undefined) {
          // A name that fits several files is vague rather than invented, and a patch shows too little to tell.
          const name = `/${claim.file?.split('/').at(-1)}`;
          const plausible =
            claim.file === null ||
            tree === 'new' ||
            (await allPaths()).some(
              (path) => `/${path}`.endsWith(name) || path.startsWith(`${claim.file?.replace(/\/$/, '')}/`),
            );
          return { ...claim, nowhere: !plausible };
        }
        const [lines, diff] = [shown.get(file) ?? [], byPath.get(file)];
        const { quoted, ...place } = locateLines(claim, lines, diff);
        const pastTheEnd = !quoted && tree !== 'new' && shown.has(file) && (claim.line ?? 0) > lines.length + 1;
        const oldPath = diff?.oldPath ?? file;
        const nowhere =
          pastTheEnd &&
          (claim.line ?? 0) > ((await readLines(change.source, base, [oldPath])).get(oldPath)?.length ?? 0);
        const inChange = diff !== undefined || skipped.some((each) => each.file === file);
        if (nowhere) return { ...claim, file, inChange, nowhere };
        const scope = place.line === null ? undefined : scopeAt(lines, place.line);
        return anchorAt({ ...claim, file, ...place, scope, inChange }, raw.get(file));
      }),
    );
  };
}
