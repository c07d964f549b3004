# docs/kubernetes.md explains these. `image` and `postgres.url` have no default.

# Built from docker/Dockerfile, or from an image that is, and pushed to a registry of yours.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Your own game. With neither, the servers play the default one.
content:
  path: ""    # Its folder in your image,
  volume: {}  # or a volume that holds it, such as {persistentVolumeClaim: {claimName: game}}.

postgres:
  url: ""                             # postgresql://USER@HOST:PORT/DATABASE?OPTION=VALUE, with no password.
  passwordSecret: packraid-postgres   # Empty if the database asks for none.
  passwordKey: password
  caSecret: ""                        # With ca.crt, for ?sslmode=verify-full.

keys:
  secret: packraid-keys               # With `keys`, which signs tokens. Only replicas get it.
  hostSecret: packraid-host-keys      # With `public-keys.json` and `host-token`.

tls:
  enabled: true                       # Turn it off only where something else encrypts every hop.
  secret: packraid-tls                # With tls.crt and tls.key.
  hostSecret: ""                      # The hosts' own, if they are not to share that one.
  privateCa: true                     # The servers trust their Secret's ca.crt. If false, the system's authorities.
  hostName: ""                        # A name in the hosts' certificate. By default RELEASE-hosts.NAMESPACE.svc.

# An outside provider of players' tokens. See docs/identity.md.
identity:
  jwks: ""
  issuer: ""
  audience: []
  subjectClaim: ""
  subjectPrefix: ""
  roleClaim: ""
  roles: {}                           # A value of that claim, and the role that it gives.

# Any of docs/settings.md, by its flag's name, for replicas and hosts alike. Each has `settings` of its own too.
settings:
  log-format: json

replicas:
  count: 2
  # Where hosts call replicas, as HOST:PORT. The certificate must name HOST. By default RELEASE.NAMESPACE.svc.
  address: ""
  # How long a replica goes on serving once it is told to stop, while load balancers learn of that.
  stopDelaySeconds: 10
  maxUnavailable: 1                   # During a node's drain.
  service:
    type: ClusterIP
    grpcPort: 7400
    webPort: 7410
    annotations: {}
  settings:
    address-connections: 50000        # Behind a load balancer, many clients share an address.
  resources:
    requests: {cpu: 500m, memory: 256Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

hosts:
  # agones: a Fleet. deployment: a fixed number, played through the replicas. none: raids only.
  mode: agones
  count: 2                            # Unless the autoscaler decides.
  maxSessions: 50                     # On one host.
  stopGraceSeconds: 590               # How long games get to finish on a host that must go.
  # The datagram lane, over UDP. On Agones each host gets a port on its node. A deployment has no lane without a hostPort.
  datagram:
    enabled: true
    hostPort: 0                       # For a deployment: the port on each node, which then holds only one host.
    host: "$(NODE_IP)"                # With it: where players reach that node. It may also use $(NODE_NAME).
  settings: {}
  # A host ticks sessions on a thread for each CPU of its limit or, with no limit, of its request.
  resources:
    requests: {cpu: "1", memory: 256Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

agones:
  # The name at which players reach a host, such as "{ip}.play.example.com". By default its node's address.
  hostName: ""
  allocator:
    address: agones-allocator.agones-system.svc:443
    secret: packraid-allocator        # With the client's tls.crt and tls.key, and the allocator's ca.crt.
    name: ""                          # A name in the allocator's certificate, if it lacks that of `address`.
  autoscaler:
    enabled: true
    policy: Buffer                    # Buffer keeps `spareHosts` empty. Counter keeps room for `spareSessions`.
    spareSessions: 100
    spareHosts: 2
    minHosts: 2
    maxHosts: 20
    intervalSeconds: 5

metrics:
  annotations: true                   # prometheus.io/scrape, port and path on every pod.
  podMonitor: false                   # For the Prometheus Operator.
  rules: ""                           # For it too: --set-file metrics.rules=docker/prometheus/alerts.yml
  labels: {}                          # By which your Prometheus selects those two.
