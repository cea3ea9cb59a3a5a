// Lines that stand among klog in one pod's log, and klog that has lost a part of its header.
import { describe, expect, test } from 'vitest';
import { error, line, log } from '../support/logs';
import { report } from '../support/read';

const NO_SERVER = 'Get "https://10.96.0.1:443/api/v1/pods": dial tcp 10.96.0.1:443: connect: connection refused';

describe("a web server's access lines", () => {
  const access = (minute, { status = 200, path = '/cart', zone = '+0000', front = '10.0.0.9 - -' } = {}) =>
    `${front} [02/Jan/2026:10:${String(minute).padStart(2, '0')}:30 ${zone}] "GET ${path} HTTP/1.1" ${status} 612 "-" "curl/8"`;
  const failures = [0, 10, 20].map((second) => error(second, NO_SERVER));

  test.each(['10.0.0.9 - -', 'fd00::9 - ada', '10.0.0.9 - [10.0.0.9] - -'])(
    'behind %s show that the log went on',
    (front) => {
      const { status, findings } = report(log(...failures, access(40, { front })));
      expect(status).not.toBe('failing');
      expect(findings[0].message).toContain('not in the last 40');
    },
  );

  test.each(['-0500', '+0800'])('in the zone %s end no failure', (zone) => {
    expect(report(log(...failures, access(0, { zone }))).status).toBe('failing');
  });

  test('lend their zone to klog that is too far away to show it', () => {
    const { findings } = report(log(...failures, access(7, { zone: '-0500' })));
    expect(findings[0].message).toContain('not in the last 430 s');
    expect(findings.find(({ code }) => code === 'clock-assumed')?.message).toContain('the lines with a zone');
  });

  test('of one status are one finding, whatever their paths', () => {
    const lines = ['/cart', '/shelf', '/till'].map((path, minute) => access(minute, { status: 502, path }));
    const { status, findings } = report(log(...lines));
    expect([status, findings.map(({ count }) => count)]).toEqual(['failing', [3]]);
    expect(findings[0].headline).toBe('requests get 502');
    expect(findings[0].quote.text).toContain('HTTP/1.1" 502');
  });

  test('that seldom fail are only a doubt, however long the log was well before an outage', () => {
    const statusOf = (fails, perMinute = 10) =>
      report(
        log(
          ...Array.from({ length: 60 * perMinute }, (_, i) =>
            access(Math.floor(i / perMinute), { status: fails(i) ? 502 : 200, path: `/${i}` }),
          ),
        ),
      ).status;
    expect(statusOf((i) => i % 50 === 49)).toBe('unclear');
    expect(statusOf((i) => i >= 575)).toBe('failing');
    expect(statusOf((i) => i % 50 === 49, 100)).toBe('unclear');
    expect(statusOf((i) => i % 50 === 49 || i >= 5850, 100)).toBe('failing');
  });

  test('are judged the same when their log was rotated', () => {
    const statusOf = (perMinute, cut, fails) => {
      const lines = Array.from({ length: 60 * perMinute }, (_, i) =>
        access(Math.floor(i / perMinute), { status: fails(i) ? 502 : 200, path: `/${i}` }),
      );
      return report({ 'access.log.1': log(...lines.slice(0, cut)), 'access.log': log(...lines.slice(cut)) }).status;
    };
    expect(statusOf(5, 290, (i) => i >= 282)).toBe('failing');
    expect(statusOf(100, 5800, (i) => i % 50 === 49)).toBe('unclear');
  });

  test("are no fault where the status is the client's", () => {
    expect(report(log(...[0, 1, 2].map((minute) => access(minute, { status: 404 })))).status).toBe('healthy');
  });
});

describe('klog without its pid', () => {
  const cut = (text) => text.replace('       1 ', ' ');

  test('keeps its time', () => {
    const lines = [0, 10, 20].map((second) => error(second, NO_SERVER));
    expect(report(log(...lines.map(cut))).findings[0].message).toBe(report(log(...lines)).findings[0].message);
  });

  test('keeps its severity, whatever its words', () => {
    expect(report(log(cut(error(0, 'the wheel is loose')))).status).toBe('failing');
    expect(report(log(cut(line(0, 'the wheel is loose', 'F')))).findings[0].severity).toBe('error');
    expect(report(log(cut(line(0, 'Watching /not ready')))).status).toBe('healthy');
  });
});

test("a quote of zap's console form leaves out a logger's name that stands alone", () => {
  const { findings } = report('2026-01-02T10:00:00.000000Z\terror\tads\tthe wheel is loose\n');
  expect(findings[0].quote.text).toBe('the wheel is loose');
});

describe('a scheduler without leader election', () => {
  const started = [
    line(0, '"Starting Kubernetes Scheduler" version="v1.30.4"'),
    line(0.1, 'Serving securely on 127.0.0.1:10259'),
    line(0.2, 'Waiting for caches to sync for client-ca'),
  ];
  const synced = line(0.3, 'Caches are synced for client-ca');
  const panic = 'panic: runtime error: integer divide by zero';

  test('is up once its caches are synced', () => {
    expect(report(log(...started, synced)).status).toBe('healthy');
    expect(report(log(...started, synced, panic)).findings[0].code).toBe('process-crashed');
  });

  test('is not up before that, or while it waits for another', () => {
    expect(report(log(...started)).status).toBe('unclear');
    expect(report(log(...started, line(0.2, 'Waiting for caches to sync for b'), synced)).status).toBe('unclear');
    expect(report(log(...started, panic)).findings[0].code).toBe('startup-failed');
  });
});
