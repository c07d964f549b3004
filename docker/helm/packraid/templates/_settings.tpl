{{/*
What the chart tells each server, by the names of docs/settings.md. They become variables, so that commands run by
`kubectl exec` have them too. An empty one is left out.
*/}}
{{- define "packraid.sharedSettings" -}}
listen: 0.0.0.0:7400
web: 0.0.0.0:7410
admin: 0.0.0.0:7480
content: {{ ternary .Values.content.path "/game" (empty .Values.content.volume) | quote }}
{{- if .Values.tls.enabled }}
tls: "true"
tls-cert: /secrets/tls/tls.crt
tls-key: /secrets/tls/tls.key
{{- if .Values.tls.privateCa }}
tls-ca: /secrets/tls/ca.crt
{{- end }}
{{- end }}
{{- with .Values.identity }}
jwks: {{ .jwks | quote }}
jwt-issuer: {{ .issuer | quote }}
jwt-audience: {{ join "," .audience | quote }}
jwt-subject-claim: {{ .subjectClaim | quote }}
jwt-subject-prefix: {{ .subjectPrefix | quote }}
jwt-role-claim: {{ .roleClaim | quote }}
{{- $roles := list }}
{{- range $value, $role := .roles }}{{ $roles = append $roles (printf "%s=%s" $value $role) }}{{ end }}
jwt-roles: {{ join "," $roles | quote }}
{{- end }}
{{- end }}

{{- define "packraid.replicaSettings" -}}
{{ include "packraid.sharedSettings" . }}
only: raid
stop-grace: "20"
server: {{ include "packraid.replicasAddress" . | quote }}
keys: /secrets/keys/keys
ledger: {{ .Values.postgres.url | quote }}
{{- if .Values.postgres.passwordSecret }}
ledger-password-file: /secrets/postgres/password
{{- end }}
{{- if and .Values.tls.enabled (ne .Values.hosts.mode "none") }}
host-tls-name: {{ .Values.tls.hostName | default (include "packraid.hostsDnsName" .) | quote }}
{{- end }}
{{- if eq .Values.hosts.mode "deployment" }}
session-hosts: {{ include "packraid.hostsDnsName" . }}:7400
{{- else if eq .Values.hosts.mode "agones" }}
agones-fleet: {{ include "packraid.hostsName" . }}
agones-namespace: {{ .Release.Namespace | quote }}
allocator: {{ .Values.agones.allocator.address | quote }}
allocator-name: {{ .Values.agones.allocator.name | quote }}
allocator-cert: /secrets/allocator/tls.crt
allocator-key: /secrets/allocator/tls.key
allocator-ca: /secrets/allocator/ca.crt
{{- end }}
{{- end }}

{{- define "packraid.hostSettings" -}}
{{ include "packraid.sharedSettings" . }}
only: session
stop-grace: {{ int .Values.hosts.stopGraceSeconds | quote }}
max-sessions: {{ int .Values.hosts.maxSessions | quote }}
raid-server: {{ include "packraid.replicasAddress" . | quote }}
public-keys: /secrets/keys/public-keys.json
service-token-file: /secrets/keys/host-token
{{- if eq .Values.hosts.mode "agones" }}
agones: "true"
agones-host-name: {{ .Values.agones.hostName | quote }}
{{- end }}
{{- if include "packraid.hasDatagrams" . }}
{{- /* Not gRPC's number: an upgrade would merge two of a container's ports that have the same. */}}
datagram: 0.0.0.0:7420
{{- with .Values.hosts.datagram }}{{ if .hostPort }}
advertise-datagram: {{ printf "%s:%d" (.host | default "$(NODE_IP)") (int .hostPort) | quote }}
{{- end }}{{ end }}
{{- end }}
{{- if not (or (get .Values.settings "session-threads") (get .Values.hosts.settings "session-threads")) }}
session-threads: {{ include "packraid.hostCpus" . | quote }}
{{- end }}
{{- end }}

{{/* Not empty if players can reach the hosts over UDP. */}}
{{- define "packraid.hasDatagrams" -}}
{{- $datagram := .Values.hosts.datagram | default dict }}
{{- if and $datagram.enabled (or (eq .Values.hosts.mode "agones") $datagram.hostPort) }}true{{ end }}
{{- end }}

{{/*
A host's limit or else its request, rounded up as the server rounds a limit. With no limit, the server itself would
count every core of its node, and take more sessions than its share can tick.
*/}}
{{- define "packraid.hostCpus" -}}
{{- with or ((.Values.hosts.resources).limits).cpu ((.Values.hosts.resources).requests).cpu }}
{{- $cpus := toString . }}
{{- divf (trimSuffix "m" $cpus) (ternary 1000 1 (hasSuffix "m" $cpus)) | ceil | max 1 | min 64 }}
{{- end }}
{{- end }}

{{/* Each server's Secrets, by their folder under /secrets: the Secret's name, and the key that each file holds. */}}
{{- define "packraid.tlsFiles" -}}
{tls.crt: tls.crt, tls.key: tls.key{{ if .Values.tls.privateCa }}, ca.crt: ca.crt{{ end }}}
{{- end }}

{{- define "packraid.replicaSecrets" -}}
keys: {name: {{ .Values.keys.secret | quote }}, files: {keys: keys}}
{{- if .Values.tls.enabled }}
tls: {name: {{ .Values.tls.secret | quote }}, files: {{ include "packraid.tlsFiles" . }}}
{{- end }}
{{- with .Values.postgres.passwordSecret }}
postgres: {name: {{ quote . }}, files: {password: {{ quote $.Values.postgres.passwordKey }}}}
{{- end }}
{{- with .Values.postgres.caSecret }}
postgres-ca: {name: {{ quote . }}, files: {ca.crt: ca.crt}}
{{- end }}
{{- if eq .Values.hosts.mode "agones" }}
allocator: {name: {{ .Values.agones.allocator.secret | quote }}, files: {tls.crt: tls.crt, tls.key: tls.key, ca.crt: ca.crt}}
{{- end }}
{{- end }}

{{- define "packraid.hostSecrets" -}}
keys: {name: {{ .Values.keys.hostSecret | quote }}, files: {public-keys.json: public-keys.json, host-token: host-token}}
{{- if .Values.tls.enabled }}
tls: {name: {{ .Values.tls.hostSecret | default .Values.tls.secret | quote }}, files: {{ include "packraid.tlsFiles" . }}}
{{- end }}
{{- end }}
