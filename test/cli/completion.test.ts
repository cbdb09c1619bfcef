import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewed } from '../support/lanes.ts';
import { launcher } from '../support/sandbox.ts';

test('bash completes commands and options, leaves values to the shell, and runs nothing', () => {
  const box = reviewed();
  box.commit({ 'a.js': 'a();\n' });
  symlinkSync(launcher, join(box.bin, 'cross-review'));
  const script = `eval "$(cross-review completion bash)"
    COMP_WORDS=(cross-review "$@") COMP_CWORD=$#
    _cross_review cross-review "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD-1]}"
    echo "\${COMPREPLY[*]}"`;
  const complete = (...words) =>
    box.exec('bash', ['-c', script, 'bash', ...words], { env: { SHELL: '/bin/zsh' } }).stdout.trim();
  expect(complete('st')).toBe('status');
  expect(complete('--sta')).toBe('--staged');
  expect(complete('main', '--ful')).toBe('--full');
  expect(complete('gate', '--over')).toBe('--override');
  expect(complete('skill', '')).toContain('install');
  expect([complete('--config', ''), complete('aggregate', '')]).toEqual(['', '']);
  expect(box.calls()).toEqual([]);
  expect(box.run(['completion', 'fish']).code).toBe(2);
});
