// Only chooses addresses and tokens: nothing here connects to anything.
import { afterEach, expect, test, vi } from 'vitest';
import { findSite, parseRemote } from '../../src/github/site.ts';
import { openRepository } from '../../src/system/repository.ts';
import { repository } from '../support/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

async function siteOf(remotes, env) {
  const box = repository();
  for (const [name, url] of Object.entries(remotes)) box.git('remote', 'add', name, url);
  for (const name of Object.keys(process.env).filter((name) => /^(GH|GITHUB)_/.test(name))) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ PATH: box.bin, ...env })) vi.stubEnv(name, value);
  return findSite(await openRepository(box.dir));
}

test.each([
  'https://github.com/acme/shop.js',
  'https://user:secret@GitHub.com/acme/shop.js.git/',
  'git@github.com:acme/shop.js.git',
  'github.com:/acme/shop.js',
  'ssh://git@ssh.github.com:443/acme/shop.js.git',
])('%s names its repository', (url) => {
  expect(parseRemote(url)).toEqual({ host: 'github.com', slug: 'acme/shop.js' });
});

test.each(['/srv/shop.git', '../shop', 'file:///acme/shop', 'https://example.invalid/a/b/c', ''])(
  '"%s" names none',
  (url) => {
    expect(parseRemote(url)).toBeUndefined();
  },
);

test("a fork's pull requests are upstream, unless GITHUB_REPOSITORY says otherwise", async () => {
  const remotes = { origin: 'git@github.com:me/shop', upstream: 'https://github.com/acme/shop' };
  expect(await siteOf(remotes, { GITHUB_TOKEN: 'cloud' })).toEqual({
    ...{ remote: 'upstream', owner: 'acme', repo: 'shop', token: 'cloud' },
    ...{ apiUrl: 'https://api.github.com', webUrl: 'https://github.com' },
  });
  expect(await siteOf(remotes, { GITHUB_REPOSITORY: 'me/shop' })).toMatchObject({ remote: 'origin', owner: 'me' });
});

test('a token goes only to the host that it is for', async () => {
  const remotes = { origin: 'git@git.example.invalid:acme/shop' };
  const tokens = { GITHUB_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'server' };
  const apiUrl = 'https://git.example.invalid/api/v3';
  await expect(siteOf(remotes, tokens)).rejects.toThrow('not known to be GitHub');
  expect(await siteOf(remotes, { ...tokens, GH_HOST: 'git.example.invalid' })).toMatchObject({
    apiUrl,
    token: 'server',
  });
  expect((await siteOf(remotes, { GITHUB_TOKEN: 'cloud', GH_HOST: 'git.example.invalid' })).token).toBeUndefined();
  expect(await siteOf(remotes, { GITHUB_TOKEN: 'job', GITHUB_API_URL: `${apiUrl}/` })).toMatchObject({
    ...{ apiUrl, webUrl: 'https://git.example.invalid', token: 'job' },
  });
});
