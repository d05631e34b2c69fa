"""The key that the keyring of cases.py must revoke."""

import hashlib

# This key of X25519, the suite 24, is already clamped.
REVOKED = b"@" * 32
REVOKED_FINGERPRINT = hashlib.sha256(
    b"isokex key fingerprint" + (24).to_bytes(4, "big") + bytes(4) + REVOKED
).hexdigest()
