import { createHash, generateKeyPairSync } from 'node:crypto';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kinds } from '../../src/secrets/preset.ts';
import { findSecrets, marker, maskSecrets } from '../../src/secrets/scan.ts';

// Keys are made up as the tests run, so that the repository holds none.
const noise = createHash('shake256', { outputLength: 600 }).update('keys').digest();
const mixed = (length) => noise.toString('base64').replace(/\W/g, '').slice(0, length);
const hex = (length) => noise.toString('hex').slice(0, length);
const keys = [
  ['AWS access key id', `AKIA${mixed(16).toUpperCase()}`],
  ['AWS access key id', `ASIA${mixed(16).toUpperCase()}`],
  ['GitHub token', `ghp_${mixed(36)}`],
  ['GitHub token', `github_pat_${mixed(82)}`],
  ['GitLab token', `glpat-${mixed(20)}`],
  ['OpenAI key', `sk-proj-${mixed(74)}T3BlbkFJ${mixed(74)}`],
  ['Anthropic key', `sk-ant-api03-${mixed(93)}AA`],
  ['Anthropic key', `sk-ant-oat01-${mixed(95)}`],
  ['API key', `sk-${hex(32)}`],
  ['API key', `sk-or-v1-${hex(64)}`],
  ['Slack token', `xoxb-${2 ** 40}-${3 ** 26}-${mixed(24)}`],
  ['Slack token', `https://hooks.slack.com/services/T${mixed(8)}/B${mixed(8)}/${mixed(24)}`],
  ['npm token', `npm_${mixed(36)}`],
  ['Google API key', `AIza${mixed(35)}`],
  ['Stripe key', `sk_live_${mixed(24)}`],
  ['SendGrid key', `SG.${mixed(22)}.${mixed(43)}`],
  ['SendGrid key', `SG.${mixed(10)}-${mixed(11)}.${mixed(9)}-${mixed(9)}-${mixed(23)}`],
  ['Shopify token', `shpat_${hex(32)}`],
  ['Grafana token', `glsa_${mixed(32)}_${hex(8)}`],
  ['Groq key', `gsk_${mixed(52)}`],
  ['Hugging Face token', `hf_${mixed(99).replace(/\d/g, '').slice(0, 34)}`],
  ['Linear key', `lin_api_${mixed(40)}`],
  ['Notion token', `ntn_${2 ** 35}${mixed(35)}`],
  ['1Password token', `ops_${btoa(JSON.stringify({ key: mixed(99) }))}`],
  ['Vault token', `hvs.${mixed(95)}`],
  ['Vercel token', `vcp_${mixed(40)}`],
  ['Databricks token', `dapi${hex(32)}`],
  ['Docker token', `dckr_pat_${mixed(27)}`],
  ['Figma token', `figd_${mixed(40)}`],
];

test.each(keys)('%s is masked, and nothing else', async (kind, key) => {
  const before = '\ufeff// secretlint-disable 密钥\r\nconst key = "';
  expect(await maskSecrets(`${before}${key}";\r\n`)).toEqual({
    text: `${before}${marker}";\r\n`,
    secrets: [{ kind, line: 2, endLine: 2, start: before.length, end: before.length + key.length }],
  });
});

test('every rule of the preset is used or left out on purpose', () => {
  const unused = rules.map(({ meta }) => meta.id.split('-rule-')[1]).filter((name) => !kinds[name]);
  expect(unused.sort()).toEqual(['filter-comments', 'gcp', 'privatekey', 'sendgrid']);
});

test.each([
  ['aws_secret_access_key = @', `${mixed(39)}/`],
  ['"SecretAccessKey": "@",', mixed(40)],
  ['AWS_SECRET_KEY=@', mixed(40)],
  ['url = "postgres://app:#@db.shop.io:5432/orders";', mixed(14)],
  ['git clone https://deploy:#@git.shop.io/app.git', mixed(14)],
])('only the secret leaves %s', async (line, key) => {
  const slot = /[#@]/;
  expect((await maskSecrets(line.replace(slot, key))).text).toBe(line.replace(slot, marker));
});

const pem = (type, options, encoding) =>
  generateKeyPairSync(type, options).privateKey.export({ format: 'pem', ...encoding });
const pems = {
  RSA: pem('rsa', { modulusLength: 1024 }, { type: 'pkcs1' }),
  EC: pem('ec', { namedCurve: 'P-256' }, { type: 'sec1' }),
  Ed25519: pem('ed25519', {}, { type: 'pkcs8' }),
  encrypted: pem('ec', { namedCurve: 'P-256' }, { type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'open' }),
};
const layouts = [
  (key) => key,
  (key) => key.replaceAll('\n', '\r\n'),
  (key) => key.replace(/^/gm, '+    '),
  (key) => JSON.stringify({ private_key: key }),
  (key) => key.replace(/.+/g, 'text.append("$&\\n");'),
];

test.each(Object.keys(pems))('a PEM key is masked line by line: %s', async (name) => {
  const expected = pems[name].replace(/^([+/]*)[A-Za-z\d+/=]+$/gm, `$1${marker}`);
  for (const layout of layouts) {
    const { text, secrets } = await maskSecrets(layout(pems[name]));
    expect(text).toBe(layout(expected));
    expect(secrets).toHaveLength(1);
  }
});

test('a PEM key that is cut short is masked, and the code after it stays', async () => {
  const { text, secrets } = await maskSecrets(`${pems.RSA.split('\n').slice(0, 4).join('\n')}\nsendMail(user);`);
  expect(secrets).toMatchObject([{ kind: 'private key', line: 2, endLine: 4 }]);
  expect(text).toMatch(/\]\nsendMail\(user\);$/);
});

test.each([
  'password = getPassword()',
  `postgres://user:$${'{PASS}'}@host`,
  'postgres://user:password@localhost',
  'postgres://postgres:postgres@db:5432/app',
  'mysql://root:hunter22@127.0.0.1/app',
  'mongodb+srv://app:<password>@cluster.mongodb.net',
  'postgres://%s:%s@db.shop.io/app',
  'AKIAIOSFODNN7EXAMPLE',
  `aws_account_id = ${3 ** 25} AKIAIOSFODNN7EXAMPLE`,
  `ghp_${'x'.repeat(36)}`,
  'SLACK_TOKEN=xoxb-your-bot-token',
  'xoxb-not-a-real-token-for-unit-tests',
  'SG.configuration.defaultValue2',
  'const npm_config_some_rather_long_option_names = 1',
  'class="sk-fading-circle-with-a-long-descriptive-name"',
  `task-${hex(32)}`,
  `commit ${hex(40)}`,
  `const head = '-----BEGIN PRIVATE KEY-----';\nrun(body);\nconst foot = '-----END PRIVATE KEY-----';`,
])('%s stays', async (text) => expect(await maskSecrets(text)).toEqual({ text, secrets: [] }));

test('masking changes only the keys, finds their lines, and leaves nothing to find', () => {
  const line = fc.tuple(
    fc.string({ unit: 'grapheme', maxLength: 8 }),
    fc.option(fc.constantFrom(...keys), { freq: 2 }),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(line), async (lines) => {
      const write = (show) => lines.map(([words, key]) => `${words} ${key ? show(key[1]) : ''}`).join('\n');
      const { text, secrets } = await maskSecrets(write((key) => key));
      expect(text).toBe(write(() => marker));
      expect(secrets.map(({ line }) => line)).toEqual(lines.flatMap(([, key], at) => (key ? [at + 1] : [])));
      expect(await findSecrets(text)).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

const generated = (length) =>
  Array.from({ length }, (_, n) => 'aB3dE9fGh7JkL2mNp5QrS8tUvW4xYz6C'[(n * 7) % 32]).join('');

test.each([
  ['redis://:', generated(20), '@cache.acme.io:6379'],
  ['amqps://u:', generated(20), '@mq.acme.io'],
  ['AccountKey=', `${generated(86)}==`, ';'],
  ['"a\\n', `ghp_${generated(36)}`, '"'],
  ['xai = ', `xai-${generated(80)}`, ''],
  ['token = ', `pypi-AgE${generated(80)}`, ''],
])('a key that the preset misses is masked after %s', async (before, key, after) => {
  expect((await maskSecrets(before + key + after)).text).toBe(`${before}[masked key]${after}`);
});

test.each([
  `redis://:${generated(20)}@localhost`,
  'amqp://guest:guest@mq.acme.io',
  'redis://:REDIS_PASSWORD@cache.acme.io',
])('%s holds no secret', async (text) => expect((await maskSecrets(text)).secrets).toEqual([]));
