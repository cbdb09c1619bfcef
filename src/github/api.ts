import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { throttling } from '@octokit/plugin-throttling';
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { messageOf } from '../core/errors.ts';
import { oneLine, shorten } from '../core/text.ts';
import type { Site } from './site.ts';

const Client = Octokit.plugin(paginateRest, throttling);
export type Api = InstanceType<typeof Client>;

const longestWaitSeconds = 120;
const mostRetries = 3;
const requestMs = 60_000;

/** A client that pages, spaces its writes and waits out a short rate limit. */
export function connect({ apiUrl, token }: Site, say: (text: string) => void): Api {
  const { origin } = new URL(apiUrl);
  const dispatcher = new EnvHttpProxyAgent();
  const ownHostOnly = async (url: string, init: RequestInit): Promise<Response> => {
    // The next page's address comes from the server, and Octokit would send the token there. Redirects drop it.
    if (new URL(url).origin !== origin) throw new Error(`its answer points to another host, ${new URL(url).host}`);
    return fetch(url, { ...init, dispatcher, signal: AbortSignal.timeout(requestMs) });
  };
  const wait = (seconds: number, _request: unknown, _client: unknown, retries: number): boolean => {
    const worthIt = seconds <= longestWaitSeconds && retries < mostRetries;
    if (worthIt) say(`GitHub's rate limit was reached. Trying again in ${seconds} s.`);
    return worthIt;
  };
  // GitHub asks for a second between writes, which the plugin keeps. It would add three between those that notify.
  const throttle = { onRateLimit: wait, onSecondaryRateLimit: wait, triggersNotification: (): boolean => false };
  return new Client({
    auth: token,
    baseUrl: apiUrl,
    userAgent: 'cross-review',
    request: { fetch: ownHostOnly },
    throttle,
  });
}

export function statusOfError(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}

/** What went wrong, and the next step. */
export function explainError(error: unknown, { token, apiUrl }: Site, permission: string): string {
  const said = shorten(oneLine(messageOf(error)).replace(/ - https:\/\/docs\.github\.com\S*$|\.$/, ''), 300);
  const status = statusOfError(error) ?? 0;
  if (/rate limit/i.test(said)) return `${said}. ${token ? 'Run it again later.' : 'Set GITHUB_TOKEN.'}`;
  if (![401, 403, 404].includes(status)) return `${said}. Check that ${apiUrl} is up, and run it again.`;
  if (!token) return `${said}. Check the number, and set GITHUB_TOKEN or run gh auth login.`;
  return `${said}. Check ${status === 404 ? 'the number, and ' : ''}that the token is valid and has ${permission}.`;
}
