import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { inProject, measure } from './measure.js';
import { laneIds } from './project.js';

/** Every command but the round itself, on a usual review and on one ten times its size. */
export async function commands(seed) {
  const rows = [];
  for (const scale of [1, 10]) {
    await inProject(seed, {}, (sample) => {
      const outside = (name, text) => {
        sample.put(join(sample.root, name), text);
        return join(sample.root, name);
      };
      const time = (name, args, before = () => {}) => {
        const once = () => {
          before();
          return sample.run(args, [0, 1, 3]);
        };
        const { target, met, ...row } = measure(sample, `${name}, ${scale}x`, once, { runs: 5 });
        rows.push(row);
      };
      sample.add(300 * scale);
      const findings = sample.report(5 * scale);
      const [{ id, file }] = JSON.parse(sample.run(['--format', 'json']).stdout).findings;
      const refusal = ['refuse', id, '--reason', 'deferred', '--evidence', '#1', '--note', 'Later.'];
      const exported = join(sample.root, 'decisions.json');
      const steps = Array.from({ length: 3 * scale }, () => ({ backend: 'a', prompt: 'Go on from {{previous}}' }));
      const plan = outside(
        'plan.md',
        Array.from({ length: 10 * scale }, (_, n) => `- R${n + 1}: ${sample.random.name()} in ${file}\n`).join(''),
      );

      time('--dry-run --full', ['--dry-run', '--full']);
      time('status', ['status']);
      time('status --format html', ['status', '--format', 'html']);
      time('show', ['show', id]);
      time('refuse', refusal);
      time('reopen', ['reopen', id], () => sample.run(refusal));
      time('escalate', ['escalate', id, '--note', 'Silent.']);
      time('status --export', ['status', '--export', exported]);
      time('status --import', ['status', '--import', exported]);
      time('aggregate', ['aggregate', ...laneIds.map((lane) => outside(`${lane}.json`, JSON.stringify({ findings })))]);
      time('chain', ['chain', '-f', outside('chain.json', JSON.stringify({ steps }))]);
      time('plan', ['plan', 'Build the checkout', plan]);

      const patch = `--- a/${file}\n+++ b/${file}\n@@ -1,2 +1,2 @@\n-${sample.files.get(file)[0]}\n+mended();\n ${sample.files.get(file)[1]}\n`;
      for (const task of ['fix', 'execute']) sample.tell(`answer.${task}`, patch);
      const undo = () => {
        sample.git('checkout', '.');
        rmSync(join(sample.dir, '.git/cross-review/execute'), { recursive: true, force: true });
      };
      time('fix', ['fix', id, '--yes'], undo);
      time('execute', ['execute', plan, '--yes', '--rounds', '1'], undo);
      if (scale > 1) return;
      time('hook install', ['hook', 'install']);
      time('hook uninstall', ['hook', 'uninstall'], () => sample.run(['hook', 'install']));
      time('doctor', ['doctor']);
      time('init', ['init'], () => sample.git('clean', '-fdq'));
      time('skill install', ['skill', 'install']);
      time('demo', ['demo']);
    });
  }
  return rows;
}
