// The report as test results: a case for each root finding that is a warning or an error.
import * as xml from 'fast-xml-builder';
import { groupBy } from '../base/lists';
import { printable } from '../base/words';
import type { Report } from '../report/report-types';
import { type FailOn, findingText, gateLine, isAlarm, meetsGate, shown, siteLines } from './report-parts';

/** XML has no way to write these, or a lone surrogate. */
function writable(text: string): string {
  return printable(text).replace(/[\ufffe\uffff\p{Surrogate}]/gu, '\ufffd');
}

/** A test case's text: as a failure of this type, or else as its output. */
function outcomeOf(text: string, failure: false | { message: string; type: string }): object {
  return failure
    ? { failure: { '@message': writable(failure.message), '@type': failure.type, '#text': writable(text) } }
    : { 'system-out': writable(text) };
}

/** A case fails if it or a consequence is as severe as `failOn`, and is not known from the baseline. */
export function reportJunit(report: Report, failOn: FailOn): string {
  const { status, verdict, ordered, doubts } = shown(report);
  const families = groupBy(ordered.filter(isAlarm), ({ root }) => root);
  const cases = families.map((family) => {
    const [{ code, fingerprint, file, message, severity }] = family;
    // CI systems follow a test by its name, so that holds nothing of one run.
    const twin = families.filter(([other]) => other.fingerprint === fingerprint).indexOf(family);
    const name = `${code} ${fingerprint}${twin > 0 ? ` #${twin + 1}` : ''}`;
    const text = family.map((finding) => findingText(finding, true)).join('\n');
    const failure = family.some((finding) => meetsGate(finding, failOn)) && { message, type: severity };
    return { '@classname': 'klog-lens', '@name': name, '@file': writable(file), ...outcomeOf(text, failure) };
  });
  const lines = doubts.map(({ text, quote, place }) => `doubt: ${text}${quote ? `: “${quote}”` : ''} ${place}`);
  const summary = [gateLine(report, failOn), `${status}: ${verdict}`, ...lines, ...siteLines(report)];
  const failure = failOn === 'unclear' && lines.length > 0 && { message: lines[0], type: 'unclear' };
  const outcome = outcomeOf(summary.filter(Boolean).join('\n'), failure);
  const testcase = [{ '@classname': 'klog-lens', '@name': 'the logs were read', ...outcome }, ...cases];
  const counts = { '@tests': testcase.length, '@failures': testcase.filter((test) => 'failure' in test).length };
  return new xml.default({ ignoreAttributes: false, attributeNamePrefix: '@', format: true }).build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...counts, testsuite: { '@name': 'klog-lens', ...counts, testcase } },
  });
}
