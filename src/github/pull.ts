import { UsageError } from '../core/errors.ts';
import type { Repository } from '../system/repository.ts';
import { type Api, explainError } from './api.ts';
import type { Site } from './site.ts';

export interface Pull {
  site: Site;
  api: Api;
  number: number;
  /** As in owner/repo#12. */
  name: string;
  head: string;
  baseBranch: string;
  /** Once it is merged its base branch holds all of it, so it is measured from this commit. */
  baseBeforeMerge?: string;
}

export async function readPull({ site, api, number }: Pick<Pull, 'site' | 'api' | 'number'>): Promise<Pull> {
  const { owner, repo } = site;
  try {
    const { data } = await api.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', {
      owner,
      repo,
      pull_number: number,
    });
    const { base, head, merged } = data;
    const name = `${base.repo.full_name}#${number}`;
    return {
      site,
      api,
      number,
      name,
      head: head.sha,
      baseBranch: base.ref,
      baseBeforeMerge: merged ? base.sha : undefined,
    };
  } catch (error) {
    throw new UsageError(`Cannot read ${owner}/${repo}#${number}: ${explainError(error, site, 'pull-requests: read')}`);
  }
}

/** In the environment, which `ps` does not show, and under a URL, so that git sends it to that host alone. */
function gitLogin({ webUrl, token }: Site): NodeJS.ProcessEnv {
  const key = `http.${webUrl}/.extraHeader`;
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  // The empty value drops a header that is configured already, since GitHub rejects two.
  return {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: '',
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: header,
  };
}

/**
 * Brings the commits into the clone and returns the name of the base. A fork's commits are in the base repository too.
 * Of the refs, only the base's remote-tracking branch moves.
 */
export async function fetchPull({ git, shallow }: Repository, pull: Pull): Promise<string> {
  const { site, number, head, baseBranch, baseBeforeMerge } = pull;
  const tracking = `refs/remotes/${site.remote}/${baseBranch}`;
  const args = [
    ...['fetch', '--quiet', '--no-tags', '--no-prune', '--no-recurse-submodules', '--no-write-fetch-head'],
    ...['--no-auto-maintenance', '--refmap='],
    // With part of the history missing, git may name an older merge base than the true one.
    ...(shallow ? ['--unshallow'] : []),
    ...['--', site.remote, `refs/pull/${number}/head`, baseBeforeMerge ?? `+refs/heads/${baseBranch}:${tracking}`],
  ];
  const env = { GIT_TERMINAL_PROMPT: '0' };
  // The clone's own way in comes first: the token may be one that cannot read contents.
  await git.text(args, { env }).catch((error: unknown) => {
    if (!site.token) throw error;
    return git.text(args, { env: { ...env, ...gitLogin(site) } });
  });
  if ((await git.ask(['cat-file', '-e', '--end-of-options', `${head}^{commit}`])) === null) {
    throw new UsageError(
      `${site.remote} does not have ${head.slice(0, 7)}, the head of ${pull.name}. Run it again in a moment.`,
    );
  }
  return baseBeforeMerge ?? tracking;
}
