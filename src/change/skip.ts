import { join, posix } from 'node:path';
import { isCredentialFile } from '../secrets/credential-files.ts';
import { readBlobs } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { withScratch } from '../system/scratch.ts';

export type SkipReason = (path: string) => string | undefined;

/** Where `status --export` is meant to go when decisions travel with a branch. */
export const sharedDecisions = '.cross-review/decisions.json';

const lockFiles = new Set(
  `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock cargo.lock go.sum
   go.work.sum poetry.lock pipfile.lock uv.lock pdm.lock pixi.lock gemfile.lock composer.lock mix.lock pubspec.lock
   podfile.lock package.resolved packages.lock.json flake.lock gradle.lockfile .terraform.lock.hcl`.split(/\s+/),
);

/** A skipped lock file or image can still be the fix for a finding. These the project has said not to care about. */
export function isWaived(reason: string): boolean {
  return reason === 'ignored' || reason === 'exported decisions';
}

/** The path and every folder above it, the top one as an empty string. */
export function ancestorsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, depth) => parts.slice(0, depth).join('/'));
}

async function ignoreMatcher(globs: string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import('picomatch');
  // As in .gitignore: a name with no slash matches at any depth, a folder covers its files, and `!` takes back.
  const rules = globs.map((glob) => {
    const body = glob.trim().replace(/^!/, '').replace(/\/$/, '');
    const anchored = body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`;
    return { ignores: !glob.trim().startsWith('!'), matches: picomatch([anchored, `${anchored}/**`], { dot: true }) };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.ignores ?? false;
}

/** The paths that the base's own attributes call generated. git 2.39 reads those only from an index. */
export async function generatedIn({ git }: Repository, base: string, paths: string[]): Promise<Set<string>> {
  const names = [...new Set(paths.flatMap(ancestorsOf))].map((folder) => posix.join(folder, '.gitattributes'));
  const blobs = await readBlobs(
    git,
    names.map((name) => `${base}:${name}`),
  );
  if (!blobs.some((blob) => blob?.includes('linguist-generated'))) return new Set();
  const entries = await git.text(['ls-tree', '-z', base, '--', ...names.filter((_, n) => blobs[n])]);
  const fields = await withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    await git.text(['update-index', '-z', '--index-info'], { env, input: entries });
    const input = paths.join('\0');
    return (await git.text(['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'], { env, input })).split(
      '\0',
    );
  });
  return new Set(paths.filter((_, n) => ['set', 'true'].includes(fields[n * 3 + 2] ?? '')));
}

export async function skipRules(ignore: string[], generated: Set<string>): Promise<SkipReason> {
  const ignored = await ignoreMatcher(ignore);
  return (path) => {
    if (isCredentialFile(path)) return 'credential file';
    if (path === sharedDecisions) return 'exported decisions';
    if (lockFiles.has(posix.basename(path).toLowerCase())) return 'lock file';
    if (generated.has(path)) return 'generated';
    return ignored(path) ? 'ignored' : undefined;
  };
}

export function allBut(wanted: Set<string>): SkipReason {
  return (path) => (wanted.has(path) ? undefined : 'not asked for');
}
