import { expect, test } from 'vitest';
import { linkCauses } from '../../server/src/analysis/findings/causes';
import { ACTIONS } from '../../server/src/components/failures/actions';
import { LINKS } from '../../server/src/components/failures/links';
import { PEERS } from '../../server/src/components/failures/peers';
import { failureOfSignature, REASONS, signatureOf } from '../../server/src/components/failures/read';

const read = (message) => failureOfSignature(signatureOf(message).signature);
const quoted = (message) => `"Unhandled Error" err=${JSON.stringify(`a: ${JSON.stringify(message)}`)}`;

// Each example is also one that no earlier row may take.
test.each(REASONS.map((reason) => [reason.id, reason]))(
  'the reason %s wins its example, however deeply quoted',
  (_, reason) => {
    expect(read(reason.example).reason).toBe(reason);
    if (!reason.example.startsWith('"')) expect(read(quoted(reason.example)).reason).toBe(reason);
    expect(reason.sign.test('"Starting controller" name="etcd-certificate-timeout" path="/var/lib/a"')).toBe(false);
  },
);

test('each action and peer wins its example', () => {
  expect(ACTIONS.map(({ example }) => read(example).action)).toEqual(ACTIONS);
  expect(PEERS.map(({ example }) => read(`${example}: connection refused`).peer)).toEqual(PEERS);
});

test("an object that a message dumps is not taken for the message's reason", () => {
  expect(read('Server rejected event &v1.Event{Message:"no space left on device"}: connection refused').reason.id).toBe(
    'refused',
  );
});

test.each(LINKS.map((link) => [link.evidence, link]))('the link "%s" holds only where the two meet', (_, link) => {
  const process = { component: link.by, node: 'n1' };
  const causeOf = (start, other = link.isFromOther ? { node: 'n2' } : process) => {
    const finding = (trouble, at, own) => ({
      troubles: [trouble],
      intervals: [[at, at + 1000]],
      processes: [own],
      about: own.node,
      records: [0],
      severity: 'error',
    });
    const pair = [
      finding(link.causes[0], 0, process),
      finding(
        link.effects.find((own) => own !== link.causes[0]),
        start,
        other,
      ),
    ];
    linkCauses({ records: { time: [0] } }, pair);
    return pair[1].cause?.link;
  };
  expect(causeOf(500)).toBeDefined();
  expect(causeOf(600_000)).toBeUndefined();
  if (link.same) expect(causeOf(500, { node: 'n2' })).not.toBe(link);
});
