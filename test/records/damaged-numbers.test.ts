import { expect, test } from 'vitest';
import { bringUp, line, log } from '../support/logs';
import { report } from '../support/read';

const VAST = '9'.repeat(20);

test("a webhook's timeout dates its failure back, unless the number is damaged", () => {
  const startOf = (timeout) => {
    const reason = `Post "https://hook.shop.svc:443/x?timeout=${timeout}s": context deadline exceeded`;
    const failure = `Failed calling webhook, failing closed w.io: failed calling webhook "w.io": ${reason}`;
    return report(log(bringUp(), line(100, failure, 'W'))).findings[0].start.slice(-12);
  };
  expect([startOf(10), startOf(VAST)]).toEqual(['10:01:30.000', '10:01:40.000']);
});

test("an Event's damaged age is no age", () => {
  const reportOf = (age) =>
    report(
      log(
        'LAST SEEN   TYPE      REASON    OBJECT     MESSAGE',
        `${age}   Warning   BackOff   pod/cart   Back-off restarting failed container app`,
        '5s   Warning   FailedMount   pod/till   MountVolume.SetUp failed for volume "conf" : configmap "conf" not found',
      ),
    );
  const extents = (age) => reportOf(age).findings.map(({ extent }) => extent);
  expect(extents(`${VAST}m`)).toEqual(extents('<unknown>'));
  expect(extents('9m')).not.toEqual(extents('<unknown>'));
});
