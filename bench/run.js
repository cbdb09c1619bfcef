// Times every command as a multiple of `node -e 0` in the same run: node bench/run.js [SEED] [SECTION...]
import { markdownTable } from 'markdown-table';
import { bundle } from '../scripts/bundle.js';
import { commands } from './commands.js';
import { formats } from './formats.js';
import { merge } from './merge.js';
import { largeRepository, loop, rounds, slowLanes } from './rounds.js';

const given = process.argv.slice(2);
// A new seed each time, so that nothing can be tuned to the input.
const seed = Number(given.find(Number) ?? Date.now() % 1_000_000);
const sections = { rounds, loop, largeRepository, slowLanes, commands, merge, formats };
const chosen = given.filter((word) => word in sections);

await bundle();
console.log(`Seed ${seed}, Node ${process.version}`);
for (const [name, section] of Object.entries(sections)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const rows = await section(seed);
  const columns = [...new Set(rows.flatMap(Object.keys))];
  console.log(
    `\n${name}\n${markdownTable([columns, ...rows.map((row) => columns.map((column) => `${row[column] ?? ''}`))])}`,
  );
}
