import type { Claim } from '../core/vote.ts';

const absolute = /^(?:[a-z]:)?\//i;
const deepestPath = 64;

/** "/a/b/c.ts" gives "/a/b/c.ts", "a/b/c.ts", "/b/c.ts", "b/c.ts" and so on, longest first. */
function endingsOf(path: string): string[] {
  const parts = path.split('/').slice(1).slice(-deepestPath);
  return parts.map((_, at) => parts.slice(at).join('/')).flatMap((ending) => [`/${ending}`, ending]);
}

/**
 * Gives one file one name across reviews that were written in different checkouts. An absolute path becomes relative
 * to `folder` when it is inside, and otherwise the longest path of another review that it ends with.
 */
export function sharePaths(reviews: readonly Claim[][], folder: string): Claim[][] {
  const prefix = folder.replace(/\/?$/, '/');
  const local = (file: string): string =>
    (file.startsWith(prefix) ? file.slice(prefix.length) : file).replace(/^\.\//, '') || file;
  const cited = reviews.map((claims) => new Set(claims.flatMap(({ file }) => (file === null ? [] : [local(file)]))));
  const everyPath = new Set(cited.flatMap((paths) => [...paths]));

  return reviews.map((claims, n) => {
    const own = cited[n] as Set<string>;
    const sources = new Map<string, string[]>();
    for (const path of [...own].filter((path) => absolute.test(path))) {
      const known = endingsOf(path).filter((ending) => everyPath.has(ending) && !own.has(ending));
      const target = known.find((ending) => !absolute.test(ending)) ?? known.at(-1);
      if (target !== undefined) sources.set(target, [...(sources.get(target) ?? []).slice(0, 1), path]);
    }
    // Where two of a review's files end alike, neither is known to be the one meant.
    const renamed = new Map([...sources].flatMap(([to, from]) => (from.length === 1 ? [[from[0], to]] : [])));
    return claims.map((claim) =>
      claim.file === null ? claim : { ...claim, file: renamed.get(local(claim.file)) ?? local(claim.file) },
    );
  });
}
