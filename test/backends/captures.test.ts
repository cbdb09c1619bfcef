import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readAnswer } from '../../src/answers/read.ts';
import { callBackend, inspectBackend, strictSchema } from '../support/backend.ts';
import { projectRoot, sandbox } from '../support/sandbox.ts';

const captures = join(projectRoot, 'fixtures/captures');

// What a case means for any CLI, and then where one CLI differs.
const meanings = {
  ok: 'ok fallback write-denied',
  'not-logged-in': '401 not-logged-in',
  quota: 'quota usage-limit usage-limit-subscription',
  overloaded: 'overloaded capacity',
  'rate-limit': '429',
  'unknown-model': 'unknown-model unknown-model-local',
  'too-long': 'context context-local input-too-large',
  'cut-stream': 'cut eof max-tokens refused refused-bounded idle-timeout',
  unreadable: 'empty prose slash schema-violated loop-detected',
  error: 'schema-2020 not-a-repo untrusted database-locked',
};
const exceptions = {
  // With a key instead of a subscription, Claude Code reports it as a plain 429.
  'claude/usage-limit': 'rate-limit',
  // Gemini gives no sign of it, so only the half JSON does.
  'gemini/max-tokens': 'unreadable',
  // It exits 0 in the middle of its work.
  'opencode/agent-typo': 'cut-stream',
};

/** A sandbox whose CLI prints a capture again. */
function replaying(cli, name) {
  const box = sandbox();
  const backend = cli.split('-')[0];
  const base = join(captures, cli, name);
  const script = `#!/bin/sh
    [ "$1" = --version ] && echo 1.2.3 && exit
    [ -f '${base}.stdout' ] && cat '${base}.stdout'
    [ -f '${base}.stderr' ] && cat '${base}.stderr' >&2
    grep -q killed '${base}.exit' && kill -9 $$
    exit "$(cat '${base}.exit')"`;
  writeFileSync(join(box.bin, backend), script, { mode: 0o755 });
  return [box, { backend, model: 'asked-for', provider: 'deepseek' }];
}

async function outcome(cli, name) {
  // Those runs were made without a schema.
  const reply = await callBackend(...replaying(cli, name), {
    schema: ['write-denied', 'fallback'].includes(name) ? undefined : strictSchema,
  });
  if (!reply.ok) expect(reply.failure.detail).toMatch(/^\P{Cc}{5,300}$/u);
  if (!reply.ok) return reply.failure.kind;
  return readAnswer(reply.text, { strict: true }).then(
    ({ claims }) => claims[0].title === 'mock finding' && 'ok',
    () => 'unreadable',
  );
}

describe.each(readdirSync(captures).filter((name) => name !== 'README.md'))('%s', (cli) => {
  const cases = readdirSync(join(captures, cli)).flatMap((file) => /^(?!auth-status)(.*)\.exit$/.exec(file)?.[1] ?? []);
  test.each(cases)('%s', async (name) => {
    const expected =
      exceptions[`${cli}/${name}`] ?? Object.keys(meanings).find((kind) => meanings[kind].split(' ').includes(name));
    expect(await outcome(cli, name)).toBe(expected);
  });
});

test.each([
  ['claude', 'fallback', { model: 'claude-sonnet-5-6', tokens: 120, costUsd: 0.0004 }],
  ['codex', 'write-denied', { model: 'asked-for', tokens: 600, costUsd: null }],
  ['pi-0.73', 'ok', { model: 'deepseek-v4-pro', tokens: 120, costUsd: 0.0000609 }],
  ['pi', 'write-denied', { model: 'deepseek-v4-pro', tokens: 600 }],
  ['gemini', 'ok', { model: 'gemini-3.1-pro-preview-customtools', tokens: 120, costUsd: null }],
  ['opencode', 'ok', { model: 'asked-for', tokens: 120, costUsd: 0.0001056 }],
])('%s %s tells who answered and what it used', async (cli, name, expected) => {
  expect(await callBackend(...replaying(cli, name))).toMatchObject(expected);
});

test.each([
  ['claude', 'auth-status-in', undefined],
  ['claude', 'auth-status-out', 'claude auth login'],
  ['codex', 'auth-status-out', 'codex login'],
])('%s %s', async (cli, name, remedy) => {
  const { problem, ...readiness } = await inspectBackend(...replaying(cli, name));
  expect([readiness, problem?.remedy]).toEqual([{ installed: true, version: '1.2.3', loggedIn: !remedy }, remedy]);
});
