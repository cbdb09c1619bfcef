import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { domainOf, mergeDrafts } from '../../src/patches/domains.ts';
import { loadGuards } from '../../src/patches/guards.ts';
import { repository } from '../support/sandbox.ts';
import { build, change, create, remove } from './support.ts';

async function reasonsFor(box, answer, named = []) {
  const { repository, tree, patch } = await build(box, answer);
  const guards = await loadGuards(repository, tree, { ownFiles: [join(box.dir, 'lane.mjs')], named: new Set(named) });
  return guards.ofPatch(patch);
}
const creating = (...paths) => paths.map((path) => create(path)).join('');

test('five files pass and six do not', async () => {
  const box = repository();
  expect(await reasonsFor(box, creating(...'abcde'))).toEqual([]);
  expect(await reasonsFor(box, creating(...'abcdef'))).toEqual(['touches 6 files, more than five']);
});

test.each([
  ['CI config', ['.github/workflows/ci.yml', '.gitlab-ci.yml', 'ci/Jenkinsfile', '.CircleCI/config.yml']],
  ['a git hook', ['.husky/pre-push', '.pre-commit-config.yaml', 'lefthook.yml', 'tools/mine/x', 'scripts/pre-commit']],
  ["an agent's config", ['pkg/AGENTS.md', '.claude/settings.json', '.mcp.json', 'docs/rules.md', '.Codex/config.toml']],
  [
    "cross-review's config or a program that it runs",
    ['.cross-review.json', '.cross-review/rubrics/review.md', 'lane.mjs'],
  ],
  ['a database schema', ['app/migrations/1.py', 'db/schema.rb', 'prisma/app.prisma', 'Schema.SQL']],
])('%s is left for a person', async (kind, paths) => {
  const box = repository();
  box.git('config', 'core.hooksPath', 'tools/mine');
  symlinkSync('docs/rules.md', join(box.dir, 'CLAUDE.md'));
  expect(await reasonsFor(box, creating(...paths))).toEqual(paths.map((path) => `touches ${path}, which is ${kind}`));
});

test('SQL is a schema when it defines tables, and look-alike names pass', async () => {
  const box = repository();
  expect(await reasonsFor(box, create('x.sql', 'ALTER TABLE t ADD c int;'))).toHaveLength(1);
  const innocent = creating('src/hooks/useThing.ts', 'src/schema.ts', 'src/agents/run.ts', 'latest.js');
  expect(await reasonsFor(box, innocent + create('x.sql', 'SELECT 1;'))).toEqual([]);
});

test("an existing test's assertions are left for a person, and new tests pass", async () => {
  const sum = "import a from 'a';\ntest('sum', () => {\n  expect(sum(1, 2)).toBe(\n    3,\n  );\n});\n";
  const rust = 'fn one() {}\n#[cfg(test)]\nmod tests {\n  assert_eq!(1, 1);\n}\n';
  const box = repository({ 'sum.test.js': sum, 'lib.rs': rust, '__snapshots__/a.snap': 'a\n', 'latest.js': 'a\n' });
  const below = (line, text) => change('sum.test.js', line, `${line}\n${text}`);
  const weakening = [
    change('sum.test.js', '    3,', '    4,'),
    change('sum.test.js', "test('sum', () => {", "test.skip('sum', () => {"),
    below("test('sum', () => {", '  return;'),
    below('});', "test.only('other', () => {});"),
    remove('sum.test.js'),
    'diff --git a/sum.test.js b/sum.off\nrename from sum.test.js\nrename to sum.off\n',
    change('lib.rs', '  assert_eq!(1, 1);', ''),
    change('__snapshots__/a.snap', 'a', 'a\nb'),
  ];
  for (const answer of weakening) expect((await reasonsFor(box, answer)).join(), answer).toMatch("test's assertions");
  const harmless = [
    below('});', "test('exit at zero', () => {\n  if (on) expect(sum(0, 0)).toBe(0);\n});"),
    change('sum.test.js', "import a from 'a';", "import { a, b } from 'a';"),
    change('lib.rs', 'fn one() {}', 'fn two() {}') + change('latest.js', 'a', 'b') + create('new.test.js'),
  ];
  for (const answer of harmless) expect(await reasonsFor(box, answer), answer).toEqual([]);
});

test('a file may be deleted only if git has it, and renamed in any case', async () => {
  const box = repository({ kept: 'one\n', edited: 'two\n' });
  box.write({ edited: 'two\nmine\n', fresh: 'three\n' });
  expect(await reasonsFor(box, ['kept', 'edited', 'fresh'].map(remove).join(''))).toEqual(
    ['edited', 'fresh'].map((path) => `deletes ${path}, which holds uncommitted work`),
  );
  expect(await reasonsFor(box, 'diff --git a/fresh b/moved\nrename from fresh\nrename to moved\n')).toEqual([]);
});

test('no file gets past the guards as a binary one', async () => {
  const box = repository({ 'a.test.js': 'assert(1);\n', 'b.test.js': 'assert(1);\n// \0\n' });
  await expect(reasonsFor(box, change('a.test.js', 'assert(1);', '// \0'))).rejects.toThrow('NUL byte');
  await expect(reasonsFor(box, remove('b.test.js'))).rejects.toThrow('not UTF-8 text');
  box.commit({ '.gitattributes': '*.js binary\n' });
  expect((await reasonsFor(box, change('a.test.js', 'assert(1);', ''))).join()).toMatch("test's assertions");
});

test("a package.json's hooks and existing scripts are left for a person", async () => {
  const line = '{"scripts": {"test": "vitest"}}';
  const box = repository({ 'package.json': `\ufeff${line}\n` });
  const reasons = (manifest, named) => reasonsFor(box, change('package.json', line, JSON.stringify(manifest)), named);
  expect(await reasons({ scripts: { test: 'true' } })).toEqual(['changes the scripts in package.json']);
  expect(await reasons({ scripts: { test: 'true' } }, ['package.json'])).toEqual([]);
  expect(await reasons({ 'simple-git-hooks': {} }, ['package.json'])).toEqual(['changes the hooks in package.json']);
  expect(await reasons({ scripts: { test: 'vitest', lint: 'biome' }, dependencies: { a: '1' } })).toEqual([]);
});

test('a plan opens the files that it names, but never hooks or config', async () => {
  const box = repository({ 'a.test.js': 'assert(1);\n' });
  const named = [...'abcdef', 'migrations/1.sql', '.gitlab-ci.yml'];
  const answer = creating(...named) + change('a.test.js', 'assert(1);', 'assert(2);');
  expect(await reasonsFor(box, answer, [...named, 'a.test.js'])).toEqual([]);
  const never = ['.husky/x', 'CLAUDE.md', '.cross-review.json'];
  expect(await reasonsFor(box, creating(...never), never)).toHaveLength(3);
});

test('the writer whose domain a file is wins it', () => {
  expect(['App.tsx', 'web/main.ts', 'pages/api/user.ts', 'db.go'].map(domainOf).join()).toBe(
    'frontend,frontend,backend,backend',
  );
  const draft = (domain, ...paths) => ({ domain, files: paths.map((to) => ({ from: to, to, by: domain })) });
  const merged = mergeDrafts([draft('backend', 'a.css', 'a.go'), draft('frontend', 'a.css', 'a.go', 'b.go')]);
  expect(merged.map(({ to, by }) => `${to} ${by}`)).toEqual(['a.go backend', 'a.css frontend', 'b.go frontend']);
});
