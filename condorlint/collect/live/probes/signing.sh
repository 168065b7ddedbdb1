# shellcheck shell=sh disable=SC2154
# Replaces the probe: sends a keyed digest of the signature that $key_file gives each of $tokens.
# The shell cannot compute an HMAC, and openssl would take the key on its command line.

main() {
  PATH=$PATH:/usr/bin:/bin:/usr/local/bin
  if python=$(command -v python3 || command -v /usr/libexec/platform-python); then
    frame signatures
    printf '%s\n' "$digest_key" "$key_kind" "$is_password" "$tokens" | "$python" -IS -c "$program" "$key_file" 2>/dev/null
  fi
  frame end
}
