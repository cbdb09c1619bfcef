import { type Config, loadConfig } from '../../config/load.ts';
import { UsageError } from '../../core/errors.ts';
import { readSetting } from '../../hooks/settings.ts';
import { defaultBranch, type Repository } from '../../system/repository.ts';

/** What a hook works with. */
export interface HookContext {
  repository: Repository;
  /** The `--config` file, given now or at install. */
  config: string | undefined;
}

export interface Protection {
  patterns: string[];
  covers(branch: string): boolean;
  settings: Config['settings'];
}

/** The branches that the config at `trusted` protects. By default that is the tip of the default branch. */
export async function protectionOf({ repository, config }: HookContext, trusted?: string): Promise<Protection> {
  const { settings } = await loadConfig(repository, config, trusted);
  const usual = defaultBranch(repository)?.name;
  const named = settings.protected ?? (usual ? [usual] : await readSetting(repository, 'protected'));
  if (!settings.protected && named.length === 0) {
    throw new UsageError('The default branch is unknown. List the branches to guard under "protected" in the config.');
  }
  const patterns = named.map((pattern) => pattern.trim().replace(/^refs\/heads\//, ''));
  const globs = patterns.filter((pattern) => /[*?[{]/.test(pattern));
  // As in `sh`, a star takes in slashes too.
  const matches =
    globs.length > 0 ? (await import('picomatch')).default(globs, { bash: true, nonegate: true }) : () => false;
  return { patterns, settings, covers: (branch) => patterns.includes(branch) || matches(branch) };
}

export function protectedBranches({ refs }: Repository, { covers }: Protection): string[] {
  return [...refs.keys()].flatMap((ref) => /^refs\/heads\/(.*)/.exec(ref)?.[1] ?? []).filter(covers);
}

/** For the scripts. `sh` knows no braces, so the branches that they stand for are listed as well. */
export function shellPatterns(repository: Repository, protection: Protection): string[] {
  const hasBraces = protection.patterns.some((pattern) => pattern.includes('{'));
  return [...new Set([...protection.patterns, ...(hasBraces ? protectedBranches(repository, protection) : [])])];
}

export function upstreamOf({ refs }: Repository, branch: string): string {
  return refs.get(`refs/heads/${branch}`)?.upstream || `refs/remotes/origin/${branch}`;
}
