{{/* The template of a server's pod. It takes the root and a component: replica or host. */}}
{{- define "packraid.pod" -}}
{{- $root := first . }}
{{- $component := last . }}
{{- $values := $root.Values }}
{{- $own := get $values (printf "%ss" $component) }}
{{- $isReplica := eq $component "replica" }}
{{- $onAgones := and (not $isReplica) (eq $values.hosts.mode "agones") }}
{{- $settings := include (printf "packraid.%sSettings" $component) $root | fromYaml }}
{{- $secrets := include (printf "packraid.%sSecrets" $component) $root | fromYaml }}
{{- $hostPort := and (not $isReplica) (include "packraid.hasDatagrams" $root) $values.hosts.datagram.hostPort }}
{{- $stopDelay := ternary (int $values.replicas.stopDelaySeconds) 0 $isReplica -}}
metadata:
  labels: {{- include "packraid.labels" . | nindent 4 }}
  {{- $annotations := deepCopy $own.podAnnotations }}
  {{- if $values.metrics.annotations }}
  {{- $_ := merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "7480" "prometheus.io/path" "/metrics") }}
  {{- end }}
  annotations: {{ toJson $annotations }}
spec:
  # A Service's variables would begin with PACKRAID_, and could be taken for settings.
  enableServiceLinks: false
  {{- if not $onAgones }}
  automountServiceAccountToken: false
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      matchLabelKeys: [pod-template-hash]
      labelSelector:
        matchLabels: {{- include "packraid.selector" (list $root $component) | nindent 10 }}
    {{- end }}
  {{- end }}
  terminationGracePeriodSeconds: {{ add $stopDelay (get $settings "stop-grace") 10 }}
  securityContext:
    runAsNonRoot: true
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $field, $value := pick $own "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- if $value }}
  {{ $field }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  containers:
    - name: packraid
      image: {{ printf "%s:%s" $values.image.repository $values.image.tag | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      command: [packraid, serve]
      # Flags, since the server refuses one that it does not know, and would pass over such a variable.
      args:
        {{- range $name, $value := mergeOverwrite (deepCopy $values.settings) $own.settings }}
        {{- if get $settings $name }}
        {{- fail (printf "the chart gives each %s its %s, so `settings` may not. See values.yaml for the value that sets it" $component $name) }}
        {{- end }}
        {{- range ternary $value (list $value) (kindIs "slice" $value) }}
        - {{ printf "--%s=%s" $name (ternary (toString .) (toJson .) (kindIs "string" .)) | quote }}
        {{- end }}
        {{- end }}
      env:
        {{- if $hostPort }}
        - {name: NODE_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
        - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        {{- end }}
        {{- range $name, $value := $settings }}
        {{- if $value }}
        - {name: PACKRAID_{{ $name | upper | replace "-" "_" }}, value: {{ quote $value }}}
        {{- end }}
        {{- end }}
        {{- if hasKey $secrets "postgres-ca" }}
        - {name: PGSSLROOTCERT, value: /secrets/postgres-ca/ca.crt}
        {{- end }}
        {{- range $own.extraEnv }}
        - {{ toJson . }}
        {{- end }}
      ports:
        - {name: admin, containerPort: 7480}
        {{- if not $onAgones }}
        - {name: grpc, containerPort: 7400}
        - {name: web, containerPort: 7410}
        {{- end }}
        {{- if $hostPort }}
        - {name: datagram, containerPort: 7420, hostPort: {{ int $hostPort }}, protocol: UDP}
        {{- end }}
      {{- /* Agones adds a liveness probe of its own, and a host tells it of its health through the SDK. */}}
      {{- if not $onAgones }}
      # Up to five minutes, to bake levels and migrate the ledger.
      startupProbe: {httpGet: {path: /livez, port: admin}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
      livenessProbe: {httpGet: {path: /livez, port: admin}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}
      readinessProbe: {httpGet: {path: /readyz, port: admin}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 2}
      {{- end }}
      {{- if $stopDelay }}
      lifecycle:
        preStop: {exec: {command: [sleep, {{ quote $stopDelay }}]}}
      {{- end }}
      terminationMessagePolicy: FallbackToLogsOnError
      resources: {{ toJson $own.resources }}
      securityContext:
        runAsUser: 10001
        runAsGroup: 10001
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      # Whole folders, since a file that is mounted alone does not follow its Secret.
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- range $folder, $_ := $secrets }}
        - {name: {{ $folder }}, mountPath: /secrets/{{ $folder }}, readOnly: true}
        {{- end }}
        {{- if $values.content.volume }}
        - {name: game, mountPath: /game, readOnly: true}
        {{- end }}
        {{- range $own.extraVolumeMounts }}
        - {{ toJson . }}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- range $folder, $secret := $secrets }}
    - name: {{ $folder }}
      secret:
        secretName: {{ quote $secret.name }}
        defaultMode: 288 # 0440
        items:
          {{- range $path, $key := $secret.files }}
          - {key: {{ quote $key }}, path: {{ $path }}}
          {{- end }}
    {{- end }}
    {{- with $values.content.volume }}
    - {{ merge (dict "name" "game") . | toJson }}
    {{- end }}
    {{- range $own.extraVolumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
