// The report as test results: a case for each root finding that is a warning or an error.
import * as xml from 'fast-xml-builder';
import { groupBy } from '../base/lists';
import { printable } from '../base/words';
import type { Report } from '../report/report';
import { fileNamer, placeText } from './places';
import { findingText, meetsGate } from './report';

type Finding = Report['findings'][number];

/** XML has no way to write these, or a lone surrogate. */
function writable(text: string): string {
  return printable(text).replace(/[\ufffe\uffff\p{Surrogate}]/gu, '\ufffd');
}

/** A case fails if it or a consequence is as severe as `failOn`, and is not known from the baseline. */
export function reportJunit(report: Report, failOn: 'error' | 'warning'): string {
  const nameOf = fileNamer(report.files);
  const rootOf = (finding: Finding): Finding =>
    finding.causedBy === null ? finding : rootOf(report.findings[finding.causedBy - 1]);
  const families = groupBy(
    report.findings.filter(({ severity }) => severity !== 'info'),
    rootOf,
  );
  const cases = families.map((family) => {
    const [root] = family;
    const text = family
      .flatMap((own) =>
        [
          `${findingText(own)} (${placeText(own, nameOf)})`,
          own.detail ?? [],
          own.check ? `Check: ${own.check}` : [],
        ].flat(),
      )
      .join('\n');
    // CI systems follow a test by its name, so that holds nothing of one run.
    const twins = families.filter(([own]) => own.fingerprint === root.fingerprint);
    const name = `${root.code} ${root.fingerprint}${twins.indexOf(family) > 0 ? ` #${twins.indexOf(family) + 1}` : ''}`;
    const outcome = family.some((own) => meetsGate(own, failOn))
      ? { failure: { '@message': writable(root.message), '@type': root.severity, '#text': writable(text) } }
      : { 'system-out': writable(text) };
    return { '@classname': 'klog-lens', '@name': name, '@file': writable(root.file), ...outcome };
  });
  const testcase = [
    { '@classname': 'klog-lens', '@name': 'the logs were read', 'system-out': writable(report.verdict) },
    ...cases,
  ];
  const counts = { '@tests': testcase.length, '@failures': cases.filter((own) => 'failure' in own).length };
  return new xml.default({ ignoreAttributes: false, attributeNamePrefix: '@', format: true }).build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...counts, testsuite: { '@name': 'klog-lens', ...counts, testcase } },
  });
}
