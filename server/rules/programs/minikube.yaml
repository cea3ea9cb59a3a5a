component: minikube
rules:
  - id: minikube-clock
    message:
      - 'Guest: '
      - 'docker info: '
    subject: '(?:Remote: |SystemTime:)(\d{4}-\S+ \S+ [+-]\d{4})'
    effect: showsClock
    examples: 'Guest: 2026-01-02 11:00:00.1 +0100 CET Remote: 2026-01-02 11:00:00.2 +0100 CET m=+9.1'
    counterexamples: guest clock delta is within tolerance

  - id: minikube-begins
    message: 'hostinfo: {'
    effect: begins
    examples: 'hostinfo: {"hostname":"desk"}'
    counterexamples: 'virtualization: kvm host'

  - id: minikube-done
    message:
      - 'Done! '
      - 'Fertig! '
      - 'Terminé ! '
      - 'Selesai! '
      - 'Qediya! '
      - 'Готово! '
      - 'Έτοιμο! '
      - 完成！
      - 終了しました！
      - '끝났습니다! '
    effect: finishes
    headline: Done
    examples: '* Done! kubectl is now configured to use "minikube" cluster'
    counterexamples: 'Done: docker ps'

  - id: minikube-polls-apiserver
    message: 'stopped: '
    where: '^stopped: https'
    harm: minor
    transient: true
    means: minikube asks for the apiserver's health until it answers.
    examples: 'stopped: https://10.0.0.1:8443/healthz: connection refused'
    counterexamples: 'stopped: the container'

  - id: minikube-skips-driver
    message: 'not recommending '
    where: ' due to health: '
    harm: minor
    transient: true
    means: minikube looks at each driver, and passes over one that does not work.
    examples: 'not recommending "docker" due to health: exit status 1'
    counterexamples: 'not recommending "ssh" due to default: false'

  - id: minikube-exits
    message:
      - DRV_
      - ENV_
      - GUEST_
      - HOST_
      - IF_
      - INET_
      - K8S_
      - MK_
      - PR_
      - PROVIDER_
      - RSRC_
      - RT_
      - RUNTIME_
      - SVC_
    where: ^(?:X|[\x80-\xff]{3,7}) +[^:]{0,60}?\b((?:DRV|ENV|GUEST|HOST|IF|INET|K8S|MK|PR|PROVIDER|RSRC|RT|RUNTIME|SVC)_[A-Z\d_]+)[^:]{0,60}(?::|\xef\xbc\x9a)
    harm: critical
    fatal: true
    means: minikube gave up.
    check: Its own suggestion, and `minikube start --alsologtostderr`
    examples: 'X Exiting due to GUEST_START: failed to start node'
    counterexamples: MINIKUBE_HOME is set
