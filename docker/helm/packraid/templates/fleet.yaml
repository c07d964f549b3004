{{- if eq .Values.hosts.mode "agones" }}
{{- $host := list . "host" }}
{{- $scaler := .Values.agones.autoscaler }}
{{- $capacity := int .Values.hosts.maxSessions }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ include "packraid.hostsName" . }}
  labels: {{- include "packraid.labels" $host | nindent 4 }}
spec:
  {{- if not $scaler.enabled }}
  replicas: {{ int .Values.hosts.count }}
  {{- end }}
  scheduling: Packed
  strategy: {type: RollingUpdate}
  # A host of an old release, or one too many, is given no more sessions, and goes when it has none.
  allocationOverflow:
    labels: {packraid/accepting: "false"}
  template:
    metadata:
      labels: {packraid/accepting: "true"}
    spec:
      container: packraid
      ports:
        - {name: grpc, portPolicy: Dynamic, containerPort: 7400, protocol: TCP}
        - {name: web, portPolicy: Dynamic, containerPort: 7410, protocol: TCP}
        {{- if include "packraid.hasDatagrams" . }}
        - {name: datagram, portPolicy: Dynamic, containerPort: 7420, protocol: UDP}
        {{- end }}
      counters:
        sessions: {count: 0, capacity: {{ $capacity }}}
      # A host sends no pings while it bakes its levels.
      health: {initialDelaySeconds: 60, periodSeconds: 5, failureThreshold: 3}
      # The cluster's autoscaler leaves a host alone. A node's drain stops it, once its games have had their time.
      eviction: {safe: OnUpgrade}
      template: {{- include "packraid.pod" $host | nindent 8 }}
{{- if $scaler.enabled }}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ include "packraid.hostsName" . }}
  labels: {{- include "packraid.labels" $host | nindent 4 }}
spec:
  fleetName: {{ include "packraid.hostsName" . }}
  # Agones refuses a minimum below the buffer.
  policy:
    type: {{ $scaler.policy }}
    {{- if eq $scaler.policy "Counter" }}
    counter:
      key: sessions
      bufferSize: {{ int $scaler.spareSessions }}
      minCapacity: {{ max (mul $scaler.minHosts $capacity) $scaler.spareSessions }}
      maxCapacity: {{ mul $scaler.maxHosts $capacity }}
    {{- else }}
    buffer:
      bufferSize: {{ int $scaler.spareHosts }}
      minReplicas: {{ max $scaler.minHosts $scaler.spareHosts }}
      maxReplicas: {{ int $scaler.maxHosts }}
    {{- end }}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: {{ int $scaler.intervalSeconds }}}
{{- end }}
{{- end }}
