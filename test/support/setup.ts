import fc from 'fast-check';

// Seeded, so that a failure repeats. FUZZ_SEED and FUZZ_RUNS turn the same properties into a longer search.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
