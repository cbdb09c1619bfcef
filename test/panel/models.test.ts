import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalModel, models, openRouterName, vendorOf } from '../../src/panel/models.ts';

test.each([
  'opus',
  'Opus',
  'opus[1m]',
  'anthropic/claude-opus-5.6',
  'openrouter/anthropic/claude-opus-5.6:nitro',
  'claude-opus-5-6-20261101',
  'claude-opus-5-6@20261101',
])('%s is one voice with claude-opus-5-6', (name) => expect(canonicalModel(name)).toBe('claude-opus-5-6'));

test('no two models share a name, under any provider', () => {
  for (const model of models) {
    const names = [model.name, model.alias ?? model.name, ...(model.otherNames ?? []), openRouterName(model)];
    expect(new Set(names.map(canonicalModel))).toEqual(new Set([model.name]));
  }
});

test.each(['My-Model', 'me/mine', 'qwen3:32b', 'claude-opus-9', 'constructor', ''])(
  'unknown %j stays as it is',
  (name) => {
    expect(canonicalModel(name)).toBe(name);
  },
);

test('a canonical name is its own canonical name', () => {
  fc.assert(fc.property(fc.string(), (name) => canonicalModel(canonicalModel(name)) === canonicalModel(name)));
});

test('the vendor is the configured one, else the maker, else the model itself', () => {
  const targets = [{ model: 'opus', vendor: 'Me' }, { model: 'opus', backend: 'pi' }, { model: 'mine' }];
  expect(targets.map(vendorOf)).toEqual(['me', 'anthropic', 'mine']);
});
