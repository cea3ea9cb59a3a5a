component: k3s
rules:
  - id: k3s-version
    message: 'Starting k3s '
    subject: \b(v\d+\.\d+[\w.+-]*)
    effect: version
    headline: Version {subject}
    examples: Starting k3s v1.30.4+k3s1 (98262b5d)
    counterexamples: Starting etcd for k3s

  - id: k3s-uses-sql
    message:
      - Kine available at
      - Configuring sqlite3 database
      - Configuring mysql database
      - Configuring pgx database
    effect: namesDatastore
    examples: Kine available at unix://kine.sock
    counterexamples: Configuring the agent

  - id: k3s-slow-sql
    message: Slow SQL
    harm: major
    effect: namesDatastore
    means: A query of the datastore took over a second.
    examples: 'Slow SQL (total time: 2s): SELECT'
    counterexamples: SQL migration done

  - id: k3s-up
    message:
      - k3s is up and running
      - k3s agent is up and running
    opens: running
    resolves: [awaitsServer]
    headline: Up
    examples: k3s is up and running
    counterexamples: k3s is starting
