import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { assemble } from '../../server/src/incident/assemble';
import { Runs } from '../../server/src/analysis/runs/runs';
import { HEAD_BYTES } from '../../server/src/input/limits';
import { again } from '../support/faults';
import { error, line, log } from '../support/logs';
import { analysisOfParts, drain, partOf, recording, recordsOf, reportFrom, sample } from '../support/read';

/** Feeds pieces to a log that is long enough to resume. Returns the share of them after which the runs went on. */
function grow(text, pieces) {
  const filler = `${/^I\d{4}.{25}/m.exec(text)[0]}x.go:1] ${'a'.repeat(1000)}\n`;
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

test('an incident whose files grow in any order is merged on, and equals one that is read at once', () => {
  const filler = (text) => `${text.slice(0, text.indexOf('\n') + 1)}${'\n'.repeat(HEAD_BYTES)}`;
  const texts = ['apiserver', 'audit', 'scheduler', 'controller-manager']
    .map(sample)
    .map((text) => filler(text) + text);
  const appends = fc.array(fc.tuple(fc.nat(texts.length - 1), fc.integer({ min: 1, max: 30_000 })), {
    minLength: 25,
    maxLength: 40,
  });
  let [resumed, total] = [0, 0];
  fc.assert(
    fc.property(appends, (steps) => {
      const sizes = texts.map((text) => filler(text).length + 2000);
      const partsNow = () => texts.map((text, i) => partOf(text.slice(0, sizes[i]), `${i}.log`));
      const parts = partsNow();
      let analysis = analysisOfParts(parts);
      for (const [i, bytes] of steps) {
        parts[i].bytes.append(texts[i].slice(sizes[i], (sizes[i] += bytes)));
        while (parts[i].step());
        const incident = drain(assemble(parts, [], undefined, analysis.incident));
        const goesOn = incident.continues(analysis.incident);
        analysis = drain((goesOn ? analysis : new Analysis(incident, analysis.settings)).update());
        [resumed, total] = [resumed + Number(goesOn), total + 1];
      }
      const fresh = analysisOfParts(partsNow());
      expect(analysis.incident.origins).toEqual(fresh.incident.origins);
      expect(reportFrom(analysis)).toEqual(reportFrom(fresh));
    }),
    { numRuns: 12 },
  );
  expect(resumed / total).toBeGreaterThan(0.8);
});

test('a merge goes on past a chance twin, and starts over where a file turns out to be a copy', () => {
  const lines = (from, to, offset) =>
    log(...Array.from({ length: to - from }, (_, i) => line(from + i + offset, `step ${'a'.repeat(1000)}`)));
  const grown = (added) => {
    const parts = [partOf(lines(0, 100, 0), 'a.log'), partOf(lines(0, 100, 0.5), 'b.log')];
    const { incident } = analysisOfParts(parts);
    parts[0].bytes.append(lines(100, 2000, 0));
    parts[1].bytes.append(added);
    for (const part of parts) while (part.step());
    const next = drain(assemble(parts, [], undefined, incident));
    return [next.continues(incident), next.origins.copies];
  };
  expect(grown(lines(100, 101, 0) + lines(101, 200, 0.5))).toEqual([true, 0]);
  expect(grown(lines(100, 2000, 0))).toEqual([false, 1900]);
});

test("a task's success ends its failure when it is appended", () => {
  const failure = '"Reconciler error" err="the wheel is loose" controller="cart" namespace="shop" name="cart"';
  const filler = again((at) => line(at, 'a'.repeat(1000)), 100, 0.01);
  const part = partOf(log(...filler, ...again((at) => error(at, failure, 'controller.go:1'), 20, 10, 2)));
  const analysis = analysisOfParts([part]);
  expect(reportFrom(analysis).status).toBe('failing');
  part.bytes.append(log(line(193, 'shop/cart is synced', 'I', 'cart.go:1')));
  while (part.step());
  expect(drain(assemble([part], [], undefined)).continues(analysis.incident)).toBe(true);
  expect(reportFrom(drain(analysis.update())).status).toBe('healthy');
});

test.each([
  ["kubeadm's error", ['the wheel is loose', 'To see the stack trace of this error execute with --v=5 or higher']],
  ["a unit's state", ['* kubelet.service - A unit', '   Active: failed (Result: exit-code)']],
  [
    'neither',
    ['the wheel is loose', '{"level":"info","ts":1767348001,"msg":"a"}', 'To see the stack trace of this error'],
  ],
])('a record that rests on the line above it outlasts an append: %s', (_, lines) => {
  const text = log(...again((at) => line(at, 'a'.repeat(1000)), 100, 1), '', ...lines);
  const part = partOf(text);
  part.bytes.append('\n');
  while (part.step());
  expect(recordsOf(part)).toEqual(recordsOf(partOf(text)));
  expect(recordsOf(part)).toHaveLength(101);
});
