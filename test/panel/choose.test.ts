import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { loadBackend } from '../../src/backends/index.ts';
import { defaultSettings } from '../../src/config/settings.ts';
import { choosePanel, recipientsOf } from '../../src/panel/choose.ts';
import { isReviewer, vendorOf } from '../../src/panel/models.ts';
import { targetsOf } from '../../src/panel/targets.ts';
import { defaultWriters } from '../../src/panel/writers.ts';

vi.mock('../../src/backends/index.ts');

const wayOf = ({ backend, provider }) => (provider ? `${backend}/${provider}` : backend);

function loggedInTo(...ways) {
  const inspect = vi.fn(async (target) => ({ installed: true, loggedIn: ways.includes(wayOf(target)) }));
  vi.mocked(loadBackend).mockResolvedValue({ inspect, recipient: wayOf });
  return inspect;
}

const choose = (settings = {}, only = undefined) => choosePanel({ ...defaultSettings, ...settings }, only);
const own = (id, more = {}) => ({ id, backend: 'api', model: id, ...more });

test.each([
  ['claude codex pi/deepseek gemini', 'sol opus deepseek gemini astra fable', 6],
  ['claude codex', 'sol opus astra fable sol-6.2 astra-6.3', 6],
  ['claude', 'opus fable opus-2 fable-2 opus-3 fable-3', 2],
  ['api/openrouter', 'sol opus deepseek gemini astra fable', 6],
  ['pi/deepseek', 'deepseek deepseek-2 deepseek-3 deepseek-4 deepseek-5 deepseek-6', 1],
])('%s gives %s', async (ways, ids, models) => {
  loggedInTo(...ways.split(' '));
  const panel = await choose();
  expect(panel.lanes.map(({ id }) => id).join(' ')).toBe(ids);
  expect(panel).toMatchObject({ quorum: 3, models });
});

test('Sol falls back to Astra, and a key is used only for a vendor that no agent reaches', async () => {
  loggedInTo('codex', 'api/openai', 'api/deepseek');
  const { lanes } = await choose();
  expect(lanes[0]).toEqual({
    id: 'sol',
    backend: 'codex',
    model: 'gpt-6-sol',
    fallback: [{ backend: 'codex', model: 'gpt-6-astra' }],
  });
  expect(await recipientsOf(lanes)).toEqual(['codex', 'api/deepseek']);
});

test('any set of logins gives six top-tier lanes with ids of their own, on every vendor in reach', async () => {
  const vendors = {
    claude: 'anthropic',
    codex: 'openai',
    gemini: 'google',
    'pi/openai-codex': 'openai',
    'opencode/deepseek': 'deepseek',
    'api/anthropic': 'anthropic',
  };
  await fc.assert(
    fc.asyncProperty(fc.subarray(Object.keys(vendors), { minLength: 1 }), async (ways) => {
      loggedInTo(...ways);
      const { lanes } = await choose();
      expect(new Set(lanes.map(({ id }) => id)).size).toBe(6);
      expect(lanes.flatMap(targetsOf).every((target) => isReviewer(target) && ways.includes(wayOf(target)))).toBe(true);
      expect(new Set(lanes.map(vendorOf))).toEqual(new Set(ways.map((way) => vendors[way])));
      expect(Object.values(await defaultWriters()).some(isReviewer)).toBe(false);
    }),
  );
});

test('with no backend it says how to get one', async () => {
  loggedInTo();
  await expect(choose()).rejects.toThrow('npm install -g');
  await expect(defaultWriters()).rejects.toThrow('npm install -g');
});

test('configured lanes are not probed, and choosing some never lowers the quorum', async () => {
  const inspect = loggedInTo();
  const lanes = [own('opus'), own('claude-opus-5-6'), own('c')];
  expect(await choose({ lanes }, ['c'])).toMatchObject({ selected: [{ id: 'c' }], quorum: 2, models: 2 });
  await expect(choose({ lanes }, ['d'])).rejects.toThrow(
    'No lane is called "d". Choose from: opus, claude-opus-5-6, c.',
  );
  await expect(choose({ lanes, quorum: 4 })).rejects.toThrow('the panel has 3 lanes');
  expect(inspect).not.toHaveBeenCalled();
});

test.each([
  [own('opus'), 1_000_000],
  [own('mine'), 400_000],
  [own('opus', { fallback: [own('gpt-6-sol')] }), 408_000],
  [own('mine', { contextTokens: 32_000 }), 48_000],
])('the prompt fits the smallest window of %j', async (lane, promptBytes) => {
  expect(await choose({ lanes: [own('fable'), lane] })).toMatchObject({ promptBytes });
});

test('recipients include fallbacks, and the lanes that may stand in', async () => {
  loggedInTo();
  const lane = own('a', { fallback: [own('b', { backend: 'pi' })] });
  const standIns = [own('opus', { backend: 'claude' }), own('mine', { backend: 'command' })];
  expect(await recipientsOf([lane], standIns)).toEqual(['api', 'pi', 'claude']);
});

test('writers are Gemini, Codex and Claude where present', async () => {
  loggedInTo('claude', 'codex', 'gemini');
  expect(await defaultWriters()).toEqual({
    frontend: { backend: 'gemini', model: 'flash' },
    backend: { backend: 'codex', model: 'gpt-6.1-terra' },
    lead: { backend: 'claude', model: 'sonnet' },
  });
});
