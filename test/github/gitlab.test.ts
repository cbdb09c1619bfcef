import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { lines, reviewed, withLanes } from '../support/lanes.ts';
import { launcher, projectRoot, sandbox } from '../support/sandbox.ts';

const { script } = parse(readFileSync(join(projectRoot, 'docs/examples/gitlab-ci.yml'), 'utf8'))['cross-review'];

test("the GitLab recipe's script keeps a finding through a rewrite of the branch, and takes a refusal", () => {
  const author = reviewed();
  const runner = withLanes(sandbox());
  symlinkSync(launcher, join(runner.bin, 'cross-review'));
  runner.git('init', '-q');
  runner.git('remote', 'add', 'origin', author.dir);
  const pipeline = () => {
    runner.git('fetch', '-q', 'origin', 'feature');
    runner.git('checkout', '-q', '--detach', 'FETCH_HEAD');
    const env = { CI_MERGE_REQUEST_IID: '7', CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' };
    return runner.exec('bash', ['-eo', 'pipefail', '-c', script.join('\n')], { env }).code;
  };
  author.commit({ 'a.js': lines(20, { 10: 'leak(); // BUG(leak,P2)' }) });
  expect(pipeline()).toBe(1);
  expect(JSON.parse(runner.read('gl-code-quality-report.json'))).toMatchObject([{ location: { path: 'a.js' } }]);

  author.git('checkout', '-q', 'main');
  author.commit({ 'b.js': 'b();\n' });
  author.git('checkout', '-q', '-B', 'feature');
  author.commit({ 'a.js': lines(22, { 10: 'leak(); // BUG(leak,P2)' }) });
  runner.script({ '*': { findings: [] } });
  expect(pipeline()).toBe(1);

  const [{ id }] = author.json().findings;
  author.run(['refuse', id, '--reason', 'deferred', '--evidence', 'SHOP-12', '--note', 'Next week']);
  author.run(['status', '--export', '.cross-review/decisions.json']);
  author.commit();
  expect(pipeline()).toBe(0);
});
