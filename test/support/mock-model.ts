import { createServer } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { errors } from './mock-errors.ts';
import { protocols } from './mock-protocols.ts';

export const scriptedAnswer = '{"findings":[],"checks":[]}';

const routes = [
  [/\/messages$/, 'anthropic'],
  [/\/responses$/, 'responses'],
  [/\/chat\/completions$/, 'chat'],
  [/generateContent$/i, 'gemini'],
];

const frame = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

function scenarioFor(protocol, scenario) {
  if (scenario === 'capacity' && protocol !== 'responses') return 'overloaded';
  return scenario === 'usage-limit' && protocol === 'gemini' ? 'quota' : scenario;
}

function replyTo({ protocol, model, body, text: sent }, { scenario, answer, toolCall, n }) {
  const halved = ['cut', 'eof', 'max-tokens'].includes(scenario);
  const text =
    { empty: '', prose: 'Looks fine to me.' }[scenario] ?? (halved ? answer.slice(0, answer.length >> 1) : answer);
  // Claude Code takes a structured answer as a call to a tool.
  const structured =
    scenario === 'ok' &&
    body.tools?.some(({ name }) => name === 'StructuredOutput') &&
    !sent.includes('Structured output provided');
  const call =
    toolCall ??
    (structured && answer.startsWith('{') ? { name: 'StructuredOutput', args: JSON.parse(answer) } : undefined);
  return protocols[protocol]({ model, text, call, scenario, n });
}

/**
 * A scripted model on the loopback address, closed when the test ends. It speaks Anthropic Messages, OpenAI Responses,
 * Chat Completions and Gemini. `mock.script` may be changed between calls:
 *
 *   scenario  ok, 401, 429, quota, usage-limit, overloaded, capacity, unknown-model, context, empty, prose, max-tokens,
 *             cut (the socket breaks midway), eof (it closes cleanly midway), hang, or an error as [status, body, headers]
 *   text      the answer
 *   calls     tool calls to make first, one a request: { name, args }, or { name, input } for Codex's `exec`
 *
 * `scenario` and `text` may be functions of the request. `mock.requests` lists each as
 * { protocol, model, url, headers, body, text }, where `text` is every string in the body.
 */
export async function startMock(script = {}) {
  const mock = { url: '', requests: [], unrouted: [], script };
  const server = createServer(async (req, res) => {
    const json = (status, body, headers) =>
      res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const body = await readJson(req).catch(() => undefined);
    const [path] = req.url.split('?');
    // Makes Codex fall back from a WebSocket to HTTP at once.
    if (req.headers.upgrade) return json(426, {});
    if (/count_?tokens$/i.test(path)) return json(200, { input_tokens: 100, totalTokens: 100 });
    const protocol = body && routes.find(([pattern]) => pattern.test(path))?.[1];
    if (!protocol) {
      mock.unrouted.push({ url: req.url, headers: req.headers });
      return json(404, { error: { message: 'mock: no such route' } });
    }

    const model = body.model ?? path.match(/models\/([^:]+)/)?.[1];
    const request = { protocol, model, url: req.url, headers: req.headers, body, text: stringsIn(body).join('\n') };
    const n = mock.requests.push(request);
    const setting = (value) => (typeof value === 'function' ? value(request) : value);
    const toolCall = mock.script.calls?.shift();
    const scenario = toolCall ? 'ok' : scenarioFor(protocol, setting(mock.script.scenario) ?? 'ok');
    if (scenario === 'hang') return;
    const error = Array.isArray(scenario) ? scenario : errors[protocol][scenario]?.(model);
    if (error) return json(...error);

    const reply = replyTo(request, { scenario, answer: setting(mock.script.text) ?? scriptedAnswer, toolCall, n });
    const broken = scenario === 'cut' || scenario === 'eof';
    if (!body.stream && !path.includes(':stream')) return broken ? res.destroy() : json(200, reply.whole);
    res.writeHead(200, { 'content-type': 'text/event-stream' }).write(reply.head.map(frame).join(''));
    if (scenario === 'cut') setTimeout(() => res.destroy(), 100);
    else res.end(broken ? '' : reply.tail.map(frame).join(''));
  });
  // As a proxy it notes the host that was asked for, and connects to none.
  server.on('connect', (req, socket) => {
    mock.unrouted.push({ url: req.url, headers: req.headers });
    socket.on('error', () => {}).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  mock.url = `http://127.0.0.1:${server.address().port}`;
  return mock;
}
