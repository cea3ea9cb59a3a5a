// Usage: npm run fuzz -- readers|queries [MINUTES]
import fc from 'fast-check';
import { checkAnyBytes, checkAnyQuery, mutations, queries } from './properties';

const [target = 'readers', minutes = '10'] = process.argv.slice(2);
const property = target === 'queries' ? fc.property(queries, checkAnyQuery) : fc.property(mutations, checkAnyBytes);
const outcome = fc.check(property, { numRuns: 1e9, interruptAfterTimeLimit: Number(minutes) * 60_000 });
console.log(
  outcome.failed
    ? [`seed ${outcome.seed}`, JSON.stringify(String(outcome.counterexample)), outcome.errorInstance]
    : `${outcome.numRuns} ${target} inputs, no failure`,
);
process.exitCode = outcome.failed ? 1 : 0;
