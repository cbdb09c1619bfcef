// A loopback stand-in for GitHub, as its REST documentation describes it, with one pull request on a bare repository.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { lines, withLanes } from './lanes.ts';
import { repository, sandbox } from './sandbox.ts';

export const bot = 'github-actions[bot]';
const tokens = { writer: { login: bot, writes: true }, reader: { login: bot } };
const invalid = (error) => [422, { message: 'Unprocessable Entity', errors: [error] }];

function routesOf(state, git) {
  const head = () => git('rev-parse', 'refs/pull/7/head');
  const diff = (commit, ...args) => git('diff', `${state.base}...${commit}`, ...args);
  const patch = (commit, path) => diff(commit, '--', path).replace(/^[\s\S]*?(?=^@@)/m, '');
  const isPlaceable = (commit, { path, line, start_line = line }) =>
    !state.unplaceable.includes(path) &&
    [...patch(commit, path).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].some(
      ([, start, length = 1]) => start_line >= +start && line < +start + +length,
    );
  const add = (list, fields, login) => list.push({ id: ++state.lastId, user: { login }, ...fields });
  const edit = (list) => (sent, _login, id) => [
    200,
    Object.assign(
      list.find((each) => each.id === id),
      sent,
    ),
  ];
  return {
    'POST /graphql': (_sent, login) => [200, { data: { viewer: { login } } }],
    'GET /pulls/7': () => [
      200,
      {
        merged: Boolean(state.baseBeforeMerge),
        head: { sha: state.head ?? head() },
        base: { ref: state.base, sha: state.baseBeforeMerge, repo: { full_name: 'acme/shop' } },
      },
    ],
    'GET /pulls/7/files': () => [
      200,
      diff(head(), '--name-only', '-z')
        .split('\0')
        .filter(Boolean)
        .map((filename) => ({ filename, patch: patch(head(), filename) })),
    ],
    'GET /issues/7/comments': () => [200, state.comments],
    'GET /pulls/7/comments': () => [200, state.inline],
    'POST /issues/7/comments': (sent, login) => [201, { id: add(state.comments, sent, login) }],
    'PATCH /issues/comments/ID': edit(state.comments),
    'PATCH /pulls/comments/ID': edit(state.inline),
    'DELETE /issues/comments/ID': (_sent, _login, id) => {
      state.comments.splice(
        state.comments.findIndex((each) => each.id === id),
        1,
      );
      return [204];
    },
    'POST /pulls/7/reviews': ({ body, comments, commit_id, event }, login) => {
      if (event !== 'COMMENT' || !body) return invalid('A comment review needs a body');
      if (!comments.every((comment) => isPlaceable(commit_id, comment))) return invalid('Line could not be resolved');
      for (const comment of comments) add(state.inline, comment, login);
      return [200, {}];
    },
  };
}

/** git's smart HTTP for a private repository. */
function serveGit(request, url, input, root) {
  if (request.headers.authorization !== `Basic ${btoa('x-access-token:writer')}`)
    return [401, '', { 'www-authenticate': 'Basic realm="GitHub"' }];
  const env = {
    ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', REQUEST_METHOD: request.method },
    ...{ PATH_INFO: url.pathname.replace('/acme', ''), QUERY_STRING: url.search.slice(1) },
    ...{ CONTENT_TYPE: request.headers['content-type'], GIT_PROTOCOL: request.headers['git-protocol'] },
  };
  const { stdout } = spawnSync('git', ['http-backend'], { input, env });
  const type = /Content-Type: (.*)\r/.exec(stdout.toString())[1];
  return [200, stdout.subarray(stdout.indexOf('\r\n\r\n') + 4), { 'content-type': type }];
}

function serveApi(request, url, input, state, routes) {
  const path = url.pathname.replace(/^\/api(\/v3\/repos\/acme\/shop)?/, '');
  const route = `${request.method} ${path.replace(/comments\/\d+$/, 'comments/ID')}`;
  const token = request.headers.authorization?.split(' ')[1];
  state.requests.push({ route, token, page: url.searchParams.get('page') });
  const forced = state.before?.(route, url);
  if (forced) return forced;
  if (token && !tokens[token]) return [401, { message: 'Bad credentials' }];
  if (!routes[route]) return [404, { message: 'Not Found' }];
  if (!/^GET|graphql/.test(route) && !tokens[token]?.writes)
    return [403, { message: 'Resource not accessible by integration' }];
  const sent = input.length > 0 ? JSON.parse(input) : {};
  if ([sent, ...(sent.comments ?? [])].some(({ body }) => body?.length > 65_536))
    return invalid('Body is too long (maximum is 65536 characters)');
  const [status, data] = routes[route](sent, tokens[token]?.login, Number(path.split('/').at(-1)));
  if (!Array.isArray(data)) return [status, data];
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const page = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', page + 1);
  const link = page * size < data.length ? { link: `<${url}>; rel="next"` } : {};
  return [status, data.slice((page - 1) * size, page * size), link];
}

/**
 * acme/shop on a private server, with pull request 7 from a fork: its commits are under refs/pull/ and on no branch.
 * `state.before(route, url)` may answer in the server's place, with `[status, body, headers]`.
 */
export async function github(base = { 'src/a.js': lines(60) }) {
  const author = repository(base);
  const bare = join(author.root, 'shop.git');
  author.git('init', '-q', '--bare', '-b', 'main', bare);
  author.git('push', '-q', bare, 'main');
  const state = { base: 'main', comments: [], inline: [], requests: [], unplaceable: [], lastId: 1000 };
  const routes = routesOf(state, (...args) => author.git('-C', bare, ...args));
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const input = await buffer(request);
    const isGit = url.pathname.includes('.git/');
    const [status, body, headers] = isGit
      ? serveGit(request, url, input, author.root)
      : serveApi(request, url, input, state, routes);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(isGit ? body : JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** The author commits and pushes. */
  const push = (files) => {
    const commit = author.commit(files);
    author.git('push', '-q', '-f', bare, 'HEAD:refs/pull/7/head');
    return commit;
  };

  /** A clone with scripted lanes. Like a runner's, with `ref`: detached, one commit deep and with no stored login. */
  const clone = (settings, ref) => {
    const box = withLanes(sandbox(), settings);
    if (ref) {
      box.git('init', '-q');
      box.git('fetch', '-q', '--depth=1', `file://${bare}`, ref);
      box.git('checkout', '-q', '--detach', 'FETCH_HEAD');
    } else {
      box.git('clone', '-q', `file://${bare}`, '.');
    }
    box.git('config', 'remote.origin.url', `${origin}/acme/shop.git`);
    Object.assign(box.env, { GITHUB_API_URL: `${origin}/api/v3`, GITHUB_TOKEN: 'writer' });
    // The server is in this process, so the tool may not block it.
    const run = (args, env) => box.start(args, { env }).done;
    const json = async (args, env) => {
      const { code, stdout, stderr } = await run([...args, '--format', 'json'], env);
      if (!stdout) throw new Error(`exit ${code}: ${stderr}`);
      return { ...JSON.parse(stdout), code, stderr, calls: box.calls() };
    };
    const loseLedger = () => rmSync(join(box.dir, '.git/cross-review'), { recursive: true });
    return { ...box, run, json, loseLedger };
  };
  const writes = () =>
    state.requests
      .splice(0)
      .map(({ route }) => route)
      .filter((route) => !/^GET|graphql/.test(route));
  return { state, origin, bare, author, push, clone, writes };
}
