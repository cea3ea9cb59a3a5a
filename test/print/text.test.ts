import { expect, test } from 'vitest';
import { reportJunit } from '../../server/src/print/junit';
import { reportMarkdown } from '../../server/src/print/report-markdown';
import { reportText } from '../../server/src/print/report-text';
import { surveyText } from '../../server/src/print/survey';
import { again } from '../support/faults';
import { bringUp, error, log, trace } from '../support/logs';
import { report } from '../support/read';

const SCREEN = { columns: 120, rows: 40, paint: (_, text) => text };

test('"the first fault above goes on" is said only of the fault that is shown first', () => {
  const found = report(log(bringUp(), trace(100, 9000), ...again((at) => error(at, 'the wheel is loose'), 30, 5, 400)));
  expect(reportText(found, SCREEN)).toContain('the first fault above goes on');
  const findings = found.findings.map((finding) => ({ ...finding, baseline: finding.ongoing ? 'known' : 'new' }));
  expect(reportText({ ...found, findings } as typeof found, SCREEN)).toContain(`✗ ${found.headline}`);
});

test('every layout tells a skipped file with a doubt from a log of the same name', () => {
  const doubts = [{ text: 'It was skipped', quote: null, file: 'old/etcd.log', line: 1, column: 1 }];
  const found = { ...report(log(bringUp())), files: ['new/etcd.log'], doubts };
  for (const text of [reportText(found, SCREEN), reportMarkdown(found), reportJunit(found, 'warning')])
    expect(text).toContain('old/etcd.log:1');
});

test('a survey counts the delays and bring-ups that it leaves out', () => {
  const arrivals = [1000, 2000].map((ms) => ({ name: 'a', ms }));
  const survey = {
    ...Object.fromEntries(['incidents', 'findings', 'outliers', 'shortfalls', 'skipped'].map((key) => [key, []])),
    delays: Array.from({ length: 8 }, () => ({ message: 'late' })),
    bringUps: Array.from({ length: 32 }, () => ({ incident: 'a.log', arrivals })),
  };
  expect(surveyText(survey as never, SCREEN, '')).toMatch(/Not shown: 2 more[^]*late\n {2}Not shown: 3 more/);
  expect(surveyText(survey as never, { ...SCREEN, rows: Infinity }, '')).not.toContain('Not shown');
});
