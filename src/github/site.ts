import { UsageError } from '../core/errors.ts';
import { findProgram } from '../system/find-program.ts';
import { neutralEnv } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';

/** Where a clone's pull requests live. */
export interface Site {
  /** The git remote to fetch from. */
  remote: string;
  owner: string;
  repo: string;
  apiUrl: string;
  /** The origin that serves git for `apiUrl`. The token goes to these two and nowhere else. */
  webUrl: string;
  token?: string;
}

interface Address {
  host: string;
  slug: string;
}

// The order in which gh prefers them: a fork's pull requests are in its upstream.
const usualRemotes = ['upstream', 'github', 'origin'];

/** Reads `https://host/owner/repo.git`, `ssh://git@host:22/owner/repo` and `git@host:owner/repo`. */
export function parseRemote(written: string): Address | undefined {
  const url = URL.parse(written.includes('://') ? written : written.replace(/^([^/:]+):\/?/, 'ssh://$1/'));
  const slug = url && /^\/([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(url.pathname)?.[1];
  if (!url?.host || !slug) return undefined;
  const host = (url.protocol.startsWith('http') ? url.host : url.hostname).toLowerCase();
  return { host: host.replace(/^(ssh|www)\.(?=github\.com$)/, ''), slug };
}

/** gh tells github.com and its data residency sites, which share a token variable, from a company's own server. */
function isCloud(host: string): boolean {
  return host === 'github.com' || host.endsWith('.ghe.com');
}

async function loginOf(host: string, cwd: string): Promise<string | undefined> {
  const gh = findProgram('gh');
  if (!gh) return undefined;
  const { runProgram } = await import('../system/process.ts');
  // gh would give these back for any host that it is asked about.
  const env = Object.fromEntries(
    Object.entries(neutralEnv).filter(([name]) => !/^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/.test(name)),
  );
  const signal = AbortSignal.timeout(30_000);
  const { exitCode, stdout } = await runProgram(gh, ['auth', 'token', '--hostname', host], { cwd, env, signal });
  return (exitCode === 0 && stdout.trim()) || undefined;
}

/** A variable's token is for github.com, or for a host that another variable names. A remote's URL cannot claim it. */
function variableToken(host: string): string | undefined {
  const { GITHUB_API_URL, GH_HOST, GH_TOKEN, GITHUB_TOKEN, GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN } = process.env;
  if (GITHUB_API_URL || host === 'github.com' || (GH_HOST && isCloud(host))) return GH_TOKEN || GITHUB_TOKEN;
  return GH_HOST && (GH_ENTERPRISE_TOKEN || GITHUB_ENTERPRISE_TOKEN);
}

async function chooseRemote({ config, git }: Repository): Promise<{ remote: string; address?: Address }> {
  const rank = (name: string): number =>
    config.get(`remote.${name}.gh-resolved`) === 'base' ? -1 : [...usualRemotes, name].indexOf(name);
  const names = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remotes = await Promise.all(
    names
      .sort((a, b) => rank(a) - rank(b))
      .map(async (remote) => ({
        remote,
        // A short form, such as gh:owner/repo, means what `insteadOf` makes of it.
        address: [await git.text(['ls-remote', '--get-url', '--', remote]), config.get(`remote.${remote}.url`) ?? '']
          .map(parseRemote)
          .find(Boolean),
      })),
  );
  const { GITHUB_REPOSITORY, GH_HOST } = process.env;
  const chosen =
    remotes.find(({ address }) => address && address.slug.toLowerCase() === GITHUB_REPOSITORY?.toLowerCase()) ??
    remotes.find(({ address }) => address?.host === (GH_HOST?.toLowerCase() || 'github.com')) ??
    remotes[0];
  if (chosen) return chosen;
  throw new UsageError('This repository has no remote to fetch a pull request from. Add one with git remote add.');
}

function apiUrlOf(host: string): URL {
  const written = process.env.GITHUB_API_URL || (isCloud(host) ? `https://api.${host}` : `https://${host}/api/v3`);
  const url = URL.parse(written);
  if (url?.protocol.startsWith('http')) return url;
  throw new UsageError(`"${written}" is not the URL of an API. Mend GITHUB_API_URL or GH_HOST.`);
}

export async function findSite(repository: Repository): Promise<Site> {
  const { remote, address } = await chooseRemote(repository);
  const { GITHUB_REPOSITORY, GITHUB_API_URL, GH_HOST } = process.env;
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(GITHUB_REPOSITORY || address?.slug || '') ?? [];
  if (!owner || !repo) {
    throw new UsageError(`The remote ${remote} names no GitHub repository. Set GITHUB_REPOSITORY to OWNER/REPO.`);
  }
  const api = apiUrlOf(GH_HOST?.toLowerCase() || address?.host || 'github.com');
  const host = api.pathname === '/' ? api.host.replace(/^api\./, '') : api.host;
  const token = variableToken(host)?.trim() || (await loginOf(host, repository.root));
  if (!token && host !== 'github.com' && !GITHUB_API_URL && !GH_HOST) {
    throw new UsageError(
      `The remote ${remote} is on ${host}, which is not known to be GitHub. Set GH_HOST, or run gh auth login --hostname ${host}.`,
    );
  }
  return { remote, owner, repo, apiUrl: api.href.replace(/\/$/, ''), webUrl: `${api.protocol}//${host}`, token };
}
