#!/usr/bin/env bash
# Makes what compose.yaml needs and has no default for: passwords, and a certificate for localhost.
# What exists already is kept.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
umask 077

if [[ ! -e .env ]]; then
  postgres=$(openssl rand -hex 24)
  grafana=$(openssl rand -hex 24)
  printf 'POSTGRES_PASSWORD=%s\nGRAFANA_PASSWORD=%s\n' "$postgres" "$grafana" >.env
  echo "Wrote the passwords to $PWD/.env"
fi

if [[ ! -e secrets/tls/tls.key ]]; then
  mkdir -p secrets/tls
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
    -subj /CN=localhost -addext subjectAltName=DNS:localhost,DNS:furrow,IP:127.0.0.1 \
    -keyout secrets/tls/tls.key -out secrets/tls/tls.crt
  # The container's user must read these. The folder above keeps this machine's other users out.
  chmod 700 secrets
  chmod -R a+rX secrets/tls
  echo "Wrote a self-signed certificate, good for a year, to $PWD/secrets/tls"
fi
