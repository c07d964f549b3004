{{- /* What values.schema.json cannot say, or cannot say clearly. It renders nothing. */}}
{{- with .Values }}
{{- if not (and .image.repository .image.tag) }}
{{- fail "set image.repository and image.tag to an image that you built from docker/Dockerfile and pushed" }}
{{- end }}
{{- if not (regexMatch "^postgres(ql)?://" .postgres.url) }}
{{- fail "set postgres.url to the ledger's database, as postgresql://USER@HOST:PORT/DATABASE" }}
{{- end }}
{{- if regexMatch "^[a-z]+://[^/@]*:[^?]*@|[?&]password=" .postgres.url }}
{{- fail "postgres.url holds a password, which anyone who can list pods would see. Put it in the Secret of postgres.passwordSecret" }}
{{- end }}
{{- if eq .keys.secret .keys.hostSecret }}
{{- fail "keys.hostSecret must be another Secret than keys.secret, so that no host's node gets the key that signs tokens" }}
{{- end }}
{{- if and .content.path .content.volume }}
{{- fail "set content.path or content.volume, and not both" }}
{{- end }}
{{- with .identity }}
{{- if and (compact (values .)) (not (and .jwks .issuer .audience)) }}
{{- fail "an identity provider needs all of identity.jwks, identity.issuer and identity.audience" }}
{{- end }}
{{- if ne (empty .roleClaim) (empty .roles) }}
{{- fail "identity.roleClaim and identity.roles go together" }}
{{- end }}
{{- end }}
{{- if and (eq .hosts.mode "agones") (.hosts.datagram).hostPort }}
{{- fail "hosts.datagram.hostPort is for hosts.mode deployment: Agones chooses each host's ports" }}
{{- end }}
{{- if and (eq .hosts.mode "agones") .agones.autoscaler.enabled }}
{{- $scaler := .agones.autoscaler }}
{{- if gt (int $scaler.minHosts) (int $scaler.maxHosts) }}
{{- fail "agones.autoscaler.minHosts is more than maxHosts" }}
{{- end }}
{{- if and (eq $scaler.policy "Counter") (gt (int $scaler.spareSessions) (mul $scaler.maxHosts .hosts.maxSessions)) }}
{{- fail "agones.autoscaler.spareSessions is more than maxHosts can hold, with hosts.maxSessions each" }}
{{- end }}
{{- if and (eq $scaler.policy "Buffer") (gt (int $scaler.spareHosts) (int $scaler.maxHosts)) }}
{{- fail "agones.autoscaler.spareHosts is more than maxHosts" }}
{{- end }}
{{- end }}
{{- if and .metrics.rules (not (fromYaml .metrics.rules).groups) }}
{{- fail "metrics.rules is the text of a file of rules: use --set-file metrics.rules=docker/prometheus/alerts.yml" }}
{{- end }}
{{- end }}
