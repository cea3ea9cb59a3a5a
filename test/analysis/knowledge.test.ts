import { expect, test } from 'vitest';
import { partMeaning, PARTS, stepMeaning, STEPS } from '../../server/src/analysis/knowledge/steps';
import { subjectOf, topicOf, TOPICS } from '../../server/src/analysis/knowledge/topics';

test.each(TOPICS.map((row, topic) => [row.example, topic, row]))('%s', (example, topic, row) => {
  expect(topicOf(example, true)).toBe(topic);
  expect(subjectOf(row, example) !== '').toBe(row.subject !== undefined);
  if (row.class) expect(row.meaning).toBeTruthy();
});

test('an error is known inside the wrapping of 1.31', () => {
  for (const row of TOPICS.filter(({ failure }) => failure)) {
    expect(TOPICS[topicOf(`"Unhandled Error" err=${JSON.stringify(row.example)} logger="UnhandledError"`, true)]).toBe(
      row,
    );
  }
});

test('both lines of a cache sync name the same cache', () => {
  const subject = (message) => subjectOf(TOPICS[topicOf(message, false)], message);
  expect(
    ['Waiting for caches to sync for service account', 'Caches are synced for service account '].map(subject),
  ).toEqual(['service account', 'service account']);
  expect(subject('"Waiting for caches to sync"')).toBe('');
});

test('every step and part wins its own example', () => {
  for (const row of STEPS) expect(stepMeaning(row.example, row.within ? 'Get' : '')).toBe(row);
  for (const row of PARTS) expect(partMeaning(row.example)).toBe(row);
});
