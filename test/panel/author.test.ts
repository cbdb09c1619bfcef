import { expect, test } from 'vitest';
import { authorWarnings } from '../../src/panel/author.ts';

const lanes = ['opus', 'gpt-6-sol', 'sonnet', 'mine'].map((model, n) => ({ id: 'abcd'[n], backend: 'api', model }));

test.each([
  'Co-Authored-By: Claude Opus 5.6 <noreply@anthropic.com>',
  'co-authored-by: Claude Opus 5.6 (1M context) <noreply@anthropic.com>\r',
  'Assisted-by: Claude:claude-opus-5-6',
  'Co-authored-by: aider (anthropic/claude-opus-5-6) <aider@example.invalid>',
])('%j gives one sentence', (trailer) => {
  expect(authorWarnings(lanes, undefined, [`Fix\n\n${trailer}\n`, `More\n\n${trailer}`])).toEqual([
    'claude-opus-5-6 wrote this change, and lane a is the same model and lane c is a lower tier: expect the same blind spots.',
  ]);
});

test('the configured author may be any model', () => {
  expect(authorWarnings(lanes, 'mine', [])).toEqual([expect.stringContaining('lane d is the same model:')]);
});

test('people, prose and a lower-tier author give no warning', () => {
  const message = 'Support gpt-6-sol\n\nCo-authored-by: Sol Opus <gpt-6-sol@example.invalid>';
  expect(authorWarnings(lanes, 'haiku', [message])).toEqual([]);
});
