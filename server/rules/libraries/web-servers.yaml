# The access log of nginx and its like.
rules:
  - id: web-request-failed
    message: ['HTTP/1.0" 50', 'HTTP/1.1" 50', 'HTTP/2.0" 50']
    subject: 'HTTP/\d\.\d" (50\d) '
    harm: minor
    headline: requests [get|got] {subject}
    examples: 'HTTP/1.1" 502 150 "-" "curl/8"'
    counterexamples: 'HTTP/1.1" 200 502 "-" "curl/8"'
