import { expect, test } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { assemble } from '../../server/src/incident/assemble';
import { Runs } from '../../server/src/analysis/runs/runs';
import { HEAD_BYTES } from '../../server/src/input/limits';
import { analysisOfParts, drain, partOf, recording } from '../support/read';

/** Feeds pieces to a log that is long enough to resume. Returns the share of them after which the runs went on. */
function grow(text, pieces) {
  const filler = `${text.slice(0, 30)}x.go:1] ${'a'.repeat(1000)}\n`;
  const part = partOf(filler.repeat(HEAD_BYTES / 1000 + 1));
  let analysis = analysisOfParts([part]);
  let resumed = 0;
  for (const piece of pieces) {
    const before = analysis.runs;
    part.bytes.append(piece);
    while (part.step());
    const incident = drain(assemble([part], [], undefined));
    if (!incident.continues(analysis.incident)) analysis = new Analysis(incident, analysis.settings);
    const { runs } = drain(analysis.update());
    const fresh = new Runs(analysis.incident);
    fresh.update();
    expect([runs.all, runs.problems]).toEqual([fresh.all, fresh.problems]);
    if (runs === before) resumed++;
  }
  return resumed / pieces.length;
}

const NAMES = ['v1.29-restart', 'v1.29-etcd-lost-in-boot', 'v1.18-mixed', 'v1.34-mixed-default'];

test.each(NAMES)('the runs of %s go on line by line, and equal fresh ones', (name) => {
  const text = recording(name);
  expect(grow(text, text.split(/(?<=\n)/))).toBeGreaterThan(0.9);
});

test.each(NAMES)('the runs of %s start over when the rest of a line changes its meaning', (name) => {
  const text = recording(name);
  expect(grow(text, text.match(/[^]{1,131}/g))).toBeLessThan(1);
});
